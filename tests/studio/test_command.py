import io
import json

import pytest
from django.core.management import CommandError, call_command, execute_from_command_line

from crowd.campaigns.models import Campaign


def campaign(*arguments):
    out = io.StringIO()
    call_command("campaign", *map(str, arguments), stdout=out, stderr=out)
    return out.getvalue()


def test_a_campaign_is_run_from_the_command_line(make_collection, simulate, tmp_path):
    make_collection(4)
    gold = tmp_path / "gold.csv"
    gold.write_text("item,label\n0000,boat;sky\n0009,boat\n")
    options = ["--categories", "boat, sky", "--gold", gold, "--min-seconds", 2]
    assert "gold.csv, row 3" in campaign("create", "sea", "--collection", "town", *options)
    made = Campaign.objects.get(slug="sea", min_seconds=2, status="draft")
    assert made.questions.get(known__isnull=False).known == {"boat": True, "sky": True}

    assert "Who may play: accounts" in campaign("start", "sea")
    campaign("start", "sea", "--audience", "anyone")
    assert "paused" in campaign("pause", "sea")
    assert "Who may play: anyone" in campaign("start", "sea")
    simulate(made, "ann", value=["sky"])
    report = json.loads(campaign("report", "sea", "--json"))
    assert report["categories"] == [{"name": "boat", "items": 1}, {"name": "sky", "items": 4}]
    assert "finished" in campaign("finish", "sea")
    assert "Accuracy: not measured, unverified" in campaign("report", "sea")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--collection", "nowhere"], "Choose from: town"),
        (["--collection", "town", "--game", "chess"], "no game"),
        (["--collection", "town", "--gold", "missing.csv"], "missing.csv"),
        (["--collection", "town", "--gold-column", "area"], "No known answer could be read"),
        (["--collection", "town", "--gold", "blank.csv"], "blank.csv: the label column is empty"),
        (["--collection", "town", "--min-seconds", "nan"], "0 or more"),
    ],
)
def test_a_failed_creation_says_why_and_leaves_nothing(
    make_collection, tmp_path, monkeypatch, arguments, message
):
    make_collection(2)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "blank.csv").write_text("item,label\n0000,\n0001, \n")
    with pytest.raises(CommandError, match=message):
        campaign("create", "sea", *arguments)
    assert not Campaign.objects.exists()


def test_a_games_settings_can_be_typed_on_the_command_line(make_collection, monkeypatch):
    monkeypatch.setattr("django.db.connections.close_all", lambda: None)
    make_collection(2)
    typed = 'citystories campaign create sea --collection town --options {"hybrid":"loop"}'
    execute_from_command_line(typed.split())
    assert Campaign.objects.get().game.hybrid == "loop"
