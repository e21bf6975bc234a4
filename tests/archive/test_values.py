import pytest

from citystories.archive.values import read_position, read_years


@pytest.mark.parametrize(
    ("text", "years"),
    [
        ("1910", (1910, 1910)),
        ("1910-08", (1910, 1910)),
        ("1910-08-03", (1910, 1910)),
        ("3.8.1910", (1910, 1910)),
        ("1er février 1939", (1939, 1939)),
        ("Oct. 1, 1909", (1909, 1909)),
        ("1930-36", (1930, 1936)),
        ("1927 - 1928", (1927, 1928)),
    ],
)
def test_plain_dates_give_their_years(text, years):
    assert read_years(text) == years


@pytest.mark.parametrize(
    "text", ["vor 1878", "1915?", "May 1915?", "Dec-39", "1920s", "-1906", "1936-1930", "4599", "0"]
)
def test_other_dates_are_not_guessed(text):
    assert read_years(text) is None


def test_only_a_whole_position_on_the_globe_is_read():
    assert read_position("46,2", "-6.15e0") == (46.2, -6.15)
    for pair in [("46.2", ""), ("nan", "6"), ("91", "6"), ("about 46", "6")]:
        assert read_position(*pair) is None
