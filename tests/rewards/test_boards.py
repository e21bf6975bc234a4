import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from citystories.accounts.models import User
from crowd.rewards.boards import people_board

BOARD = "/api/v1/leaderboard/"


def ranks(rows):
    return [(row["rank"], row["name"], row["points"]) for row in rows]


def test_equal_points_share_a_rank(earn, api):
    for name, points in (("ada", 5), ("ben", 9), ("cy", 9), ("nil", 0)):
        earn(name, points)
    assert ranks(api().get(BOARD).json()["top"]) == [(1, "ben", 9), (1, "cy", 9), (3, "ada", 5)]


@pytest.mark.parametrize(
    ("place", "around"),
    [(10, []), (11, [11, 12, 13]), (15, [13, 14, 15, 16, 17]), (20, [18, 19, 20])],
)
def test_those_below_the_top_see_their_neighbours(earn, api, place, around):
    people = [earn(f"p{n}", 100 - n) for n in range(20)]
    board = api(people[place - 1]).get(BOARD).json()
    assert [row["rank"] for row in board["around"]] == around
    assert [row["rank"] for row in board["top"] + board["around"] if row["is_mine"]] == [place]


def test_a_new_week_starts_on_monday(earn, api, set_day):
    earn("ada", 50)
    set_day(4)
    assert api().get(BOARD).json()["count"] == 1
    set_day(5)
    assert api().get(BOARD).json()["count"] == 0
    assert api().get(BOARD, {"period": "all"}).json()["count"] == 1


@pytest.mark.parametrize(
    "why", [{"is_ranked": False}, {"is_sheltered": True}, {"is_active": False}]
)
def test_some_are_never_named_in_public(make_campaign, earn, client, why):
    campaign = make_campaign(1)
    earn("Unnamed", 90, campaign, **why)
    earn("Named", 10, campaign)
    for path in ("/leaderboard/", "/leaderboard/?campaign=town", "/campaigns/town/thanks/"):
        for reply in (client.get(path), client.get(f"/api/v1{path}")):
            assert "Named" in reply.text and "Unnamed" not in reply.text
    assert client.get("/api/v1/campaigns/town/thanks/").json()["unnamed"] == 1


def test_one_can_leave_the_boards_and_come_back(earn, client, api):
    ada = earn("ada", 10)
    client.force_login(ada)
    reply = client.post("/leaderboard/listing/", {"is_ranked": "0", "next": "//elsewhere.example/"})
    assert reply.url == "/leaderboard/"
    assert api().get(BOARD).json()["top"] == []
    assert api(ada).put("/api/v1/me/rewards/", {"is_ranked": True}).json()["is_ranked"]
    assert ranks(api().get(BOARD).json()["top"]) == [(1, "ada", 10)]


def test_calm_mode_shows_no_rankings(make_campaign, earn, client, api):
    campaign = make_campaign(1)
    earn("Rival", 90, campaign)
    calm = earn("ada", 10, campaign, is_calm=True)
    client.force_login(calm)
    page = client.get("/leaderboard/?campaign=town").text
    assert "Rival" not in page and "<progress" in page
    assert api(calm).get(BOARD).json() == {"top": [], "around": [], "count": 0, "is_calm": True}


def test_simulated_volunteers_are_marked(make_campaign, earn, client):
    earn("Robot", 10, make_campaign(1), is_simulated=True)
    for path in ("/leaderboard/", "/campaigns/town/thanks/"):
        assert ">simulated<" in client.get(path).text
        assert '"is_simulated":true' in client.get(f"/api/v1{path}").text


def test_a_closed_campaign_has_no_public_board(make_campaign, client, volunteer, archivist):
    make_campaign(1, audience="invited", title="Secret glass plates")
    paths = ["/leaderboard/?campaign=town", "/campaigns/town/thanks/"]
    for user, status in ((volunteer, 404), (archivist, 200)):
        client.force_login(user)
        assert {client.get(at + path).status_code for path in paths for at in ("", "/api/v1")} == {
            status
        }
        assert ("Secret glass" in client.get("/leaderboard/").text) == (status == 200)


def test_a_private_board_has_just_its_people(earn):
    pupil = earn("pupil", 10, is_sheltered=True)
    earn("outsider", 90)
    board = people_board(viewer=pupil, users=User.objects.filter(is_sheltered=True))
    assert [(row.rank, row.name, row.is_mine) for row in board.top] == [(1, "pupil", True)]


def test_a_board_takes_no_query_for_each_row(earn, client):
    client.force_login(earn("ada", 1))
    with CaptureQueriesContext(connection) as few:
        client.get("/leaderboard/")
    count = len(few)
    for n in range(20):
        earn(f"p{n}", 10 + n)
    with CaptureQueriesContext(connection) as many:
        assert "Around you" in client.get("/leaderboard/").text
    assert len(many) == count


def test_a_team_has_its_present_members_points(earn, api):
    ada, ben, cy = api(earn("ada", 10)), api(earn("ben", 20, is_ranked=False)), api(earn("cy", 25))
    owls = ada.post("/api/v1/teams/", {"name": " Night   owls "}).json()["id"]
    larks = cy.post("/api/v1/teams/", {"name": "Larks"}).json()["id"]

    def standings():
        return ranks(ada.get(BOARD, {"of": "teams"}).json()["top"])

    for _twice in range(2):
        ben.post(f"/api/v1/teams/{owls}/join/")
    assert standings() == [(1, "Night owls", 30), (2, "Larks", 25)]
    team = cy.get(f"/api/v1/teams/{owls}/").json()
    assert (team["members"], ranks(team["board"]["top"])) == (2, [(1, "ada", 10)])
    ben.post(f"/api/v1/teams/{larks}/join/")
    ada.post("/api/v1/teams/leave/")
    assert standings() == [(1, "Larks", 45)]
    assert [team["name"] for team in ada.get("/api/v1/teams/").json()["results"]] == ["Larks"]


@pytest.mark.parametrize("name", ["ÉLAN", "", " \u200b\0 ", "x" * 41])
def test_a_bad_team_name_is_refused_and_loses_nothing(volunteer, api, client, name):
    own = api(volunteer)
    team = own.post("/api/v1/teams/", {"name": "Élan"}).json()["id"]
    assert own.post("/api/v1/teams/", {"name": name}).status_code == 400
    client.force_login(volunteer)
    assert 'role="alert"' in client.post("/teams/new/", {"name": name}).text
    assert own.get("/api/v1/me/rewards/").json()["team_id"] == team


def test_who_may_start_join_and_remove_a_team(earn, volunteer, archivist, api):
    own = api(volunteer)
    path = f"/api/v1/teams/{own.post('/api/v1/teams/', {'name': 'Owls'}).json()['id']}/"
    guest, pupil = api(earn("guest", 1, role="guest")), api(earn("pupil", 1, is_sheltered=True))
    assert guest.post("/api/v1/teams/", {"name": "Mine"}).status_code == 403
    assert pupil.post("/api/v1/teams/", {"name": "Mine"}).status_code == 400
    assert [who.post(f"{path}join/").status_code for who in (guest, pupil)] == [204, 400]
    assert [who.delete(path).status_code for who in (own, api(archivist))] == [403, 204]
    assert own.get("/api/v1/teams/").json()["count"] == 0
