"""Input that no view should have to think of is turned away before it reaches one."""

import pytest

from citystories.archive.models import Collection


def nested(depth):
    return "[" * depth + "]" * depth


@pytest.mark.parametrize(
    ("category", "cause"),
    [
        (r'"a\u0000b"', "U+0000"),
        (r'{"name": "a", "\u0000": 1}', "U+0000"),
        (r'"a\ud800"', "U+D800"),
        ("1e999", "too large"),
        ("NaN", "NaN"),
        pytest.param(nested(500), "nested", id="deep"),
        pytest.param(nested(100_000), "nested", id="too deep to parse"),
    ],
)
def test_json_that_cannot_be_stored_is_refused_with_its_cause(
    api, archivist, make_campaign, category, cause
):
    campaign = make_campaign(1)
    body = f'{{"categories": ["place", {category}]}}'
    reply = api(archivist).patch("/api/v1/campaigns/town/", body, content_type="application/json")
    assert reply.status_code == 400
    assert cause in reply.json()["detail"]
    campaign.refresh_from_db()
    assert campaign.revision == 1


def test_a_surrogate_pair_and_a_backslash_are_ordinary_text(api, archivist, make_campaign):
    make_campaign(1)
    body = r'{"title": "\ud83d\udcf7 C:\\u0000"}'
    reply = api(archivist).patch("/api/v1/campaigns/town/", body, content_type="application/json")
    assert reply.json()["title"] == "📷 C:\\u0000"


def test_a_path_with_a_nul_names_nothing(client, db, django_assert_num_queries):
    with django_assert_num_queries(0):
        assert client.get("/api/v1/collections/a%00b/").status_code == 404


def test_a_nul_in_a_query_is_passed_over(client, admin, volunteer):
    client.force_login(admin)
    assert list(client.get("/people/?q=volun%00teer").context["page"]) == [volunteer]


def test_options_is_refused_where_a_view_could_not_describe_itself(api, archivist):
    assert api(archivist).options("/api/v1/campaigns/town/audit/").status_code == 405


def test_an_id_too_large_for_the_database_names_nothing(api, client, admin, make_campaign):
    make_campaign(1)
    assert api(admin).get(f"/api/v1/campaigns/town/volunteers/{10**30}/").status_code == 404
    client.force_login(admin)
    client.post("/collections/town/access/", {"archivists": 10**30})
    assert Collection.objects.get().all_archivists


def test_a_nul_in_a_posted_name_is_refused(api, admin, make_collection):
    make_collection(1)
    reply = api(admin).patch("/api/v1/collections/town/", {"archivists": "a\0"}, "multipart")
    assert reply.status_code == 400
