import csv
import io

import pytest
from django.core.management import CommandError, call_command
from PIL import Image

from tests.archive.made_files import write_recording
from tests.tiny_encoder import write_tiny_encoder

HEADER = "id,image,title,description,labels\n"
TAUGHT = HEADER + "".join(
    f"b{n},,A steamer,,boats\nh{n},,,Two stallions,horses\n" for n in range(6)
)


@pytest.fixture
def classify(tmp_path):
    def run(table, *flags):
        (tmp_path / "items.csv").write_text(table, encoding="utf-8")
        out, err = io.StringIO(), io.StringIO()
        call_command("classify", tmp_path / "items.csv", *flags, stdout=out, stderr=err)
        rows = csv.DictReader(io.StringIO(out.getvalue()))
        return {row.pop("id"): row for row in rows}, err.getvalue()

    return run


def test_it_learns_from_the_filled_rows_and_prints_the_rest(classify):
    rows, notes = classify(TAUGHT + "007,,The old steamer,,\n8,,Grey stallions,,\n9,,,,\n")

    assert {name: row["labels"] for name, row in rows.items()} == {
        "007": "boats",
        "8": "horses",
        "9": "",
    }
    assert list(rows["8"]) == ["labels", "boats", "horses"]
    assert float(rows["8"]["boats"]) + float(rows["8"]["horses"]) == pytest.approx(1, abs=1e-3)
    assert "nothing to go on (1)" in notes


def test_a_row_may_have_many_labels_in_any_case(classify):
    both = "".join(f"x{n},,A steamer,Two stallions,Horses; boats.\n" for n in range(4))
    rows, _ = classify(TAUGHT + both + "new,,A steamer,Two stallions,\n")

    assert rows["new"]["labels"] == "boats;horses"


def test_with_no_labels_it_goes_by_the_names(classify):
    rows, _ = classify(HEADER + "1,,A horse,,\n2,,Boats,,\n", "--categories", "horses, boats")

    assert [row["labels"] for row in rows.values()] == ["horses", "boats"]


def test_labelled_rows_are_printed_on_request_by_any_model(classify):
    assert classify(TAUGHT)[0] == {}
    rows, _ = classify(TAUGHT, "--all", "--model", "svm-td")

    assert (rows["b0"]["labels"], rows["h0"]["labels"]) == ("boats", "horses")


def test_a_model_of_words_alone_needs_neither_encoder_nor_pictures(classify):
    table = TAUGHT + "new,lost.jpg,A steamer,,\n"
    rows, _ = classify(table, "--model", "svm-td", "--encoder", "nowhere/at-all")
    assert rows["new"]["labels"] == "boats"
    _, notes = classify(HEADER + "1,a.jpg,,,boats\n2,b.jpg,,,\n", "--model", "svm-td")
    assert "svm-td reads only words" in notes


def test_it_learns_from_pictures_and_names_those_it_cannot_read(classify, tmp_path):
    (media := tmp_path / "scans").mkdir()
    for colour in ("red", "blue"):
        Image.new("RGB", (40, 30), colour).save(media / f"{colour}.png")
    (media / "torn.jpg").write_bytes(b"no picture")
    write_recording(media / "film.mp4", "mpeg4", None)
    table = HEADER + "".join(f"r{n},red.png,,,warm\nb{n},blue.png,,,cold\n" for n in range(10))
    table += (
        "1,C:\\photos\\RED.TIF,,,\n2,blue.png,,,\n3,torn.jpg,,,\n4,lost.jpg,,,\n5,film.mp4,,,\n"
    )
    flags = "--encoder", write_tiny_encoder(tmp_path / "model")
    rows, notes = classify(table, "--media", media, *flags)

    assert [rows[name]["labels"] for name in "1234"] == ["warm", "cold", "", ""]
    assert rows["5"]["labels"]
    assert 'row 24: "torn.jpg" is not a JPEG' in notes
    assert 'row 25: "lost.jpg" cannot be opened' in notes
    with pytest.raises(CommandError, match="none of its images"):
        classify(table, "--media", tmp_path / "model", *flags)


@pytest.mark.parametrize(
    ("table", "flags", "message"),
    [
        (HEADER, [], "no row below the header"),
        (HEADER + "1,,A horse,,\n", [], "Name some with --categories"),
        ("title,labels\nA horse,horses\n", [], 'no column "id"'),
        (TAUGHT + "b0,,,,\n", [], 'row 14: the id "b0" is also in row 2'),
        (TAUGHT, ["--categories", "boats,carts"], 'row 3: "horses" is not among the categories'),
        (TAUGHT + "x,,,,boats;horses\n", ["--kind", "single"], "several labels"),
        (HEADER + "1,,A horse,,\n", ["--categories", "a,b", "--model", "svm-td"], "needs labels"),
        (TAUGHT + "x,lost.jpg,,,\n", ["--model", "mobilenet-frozen"], "none of its images"),
        (TAUGHT + "x,,Boat,,\n", ["--media", "nowhere"], "no such folder"),
    ],
)
def test_a_table_that_cannot_be_used_is_refused_with_the_cause(classify, table, flags, message):
    with pytest.raises(CommandError, match=message):
        classify(table, *flags)
