"""The example in docs/new-game.md works, and the engine knows no game by name."""

import ast
import csv
import io
import os
import re
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

from crowd.campaigns.models import Campaign
from crowd.games import GAMES

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs/new-game.md").read_text("utf-8")
ENGINE = ("campaigns", "quality", "results", "play", "studio", "rewards")


@pytest.fixture
def example(tmp_path):
    for name, text in re.findall(r"^`(weather/\S+)`\n\n```\w+\n(.*?)^```", PAGE, re.S | re.M):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text, "utf-8")
    return tmp_path


def test_the_documented_setting_installs_the_game_and_its_template(example):
    line = re.search(r"^(.*) citystories serve$", PAGE, re.M)[1]
    setting = dict(pair.split("=") for pair in line.split())
    program = (
        "import django; django.setup(); from crowd.games import GAMES;"
        "from django.template.loader import render_to_string;"
        "game = GAMES['weather']({}); print(render_to_string(game.template, {'game': game}))"
    )
    setting["PYTHONPATH"] += os.pathsep + str(ROOT)
    site = {"CITYSTORIES_HOME": str(example), "DJANGO_SETTINGS_MODULE": "citystories.settings"}
    shown = subprocess.check_output(
        [sys.executable, "-c", program], cwd=example, env=os.environ | setting | site, text=True
    )
    assert 'value="snow"' in shown


def test_the_example_goes_from_campaign_to_export(
    example, monkeypatch, settings, make_collection, archivist, api, player, client
):
    monkeypatch.setitem(GAMES, "weather", runpy.run_path(example / "weather/game.py")["Weather"])
    (engine,) = settings.TEMPLATES
    settings.TEMPLATES = [engine | {"DIRS": [*engine["DIRS"], example / "weather/templates"]}]
    make_collection(2)
    staff, town = api(archivist), "/api/v1/campaigns/town"
    wanted = {"collection": "town", "title": "Town", "game": "weather", "min_seconds": 0}
    made = staff.post("/api/v1/campaigns/", wanted)
    assert made.status_code == 201, made.text
    assert staff.post(f"{town}/start/", {"audience": "accounts"}).status_code == 200

    people = [player(Campaign.objects.get(), name) for name in ("ana", "ben", "cem")]
    assert people[0].move(people[0].offer(), "answer", value=["hail"]).status_code == 400
    assert len([offer for person in people for offer in person.play(["snow"])]) >= 4
    client.force_login(archivist)
    assert "Weather" in client.get("/studio/new/?collection=town&game=weather").text
    assert "What was the weather like?" in client.get("/studio/campaigns/town/review/").text
    for result in staff.get(f"{town}/review/").json()["results"]:
        staff.post(f"{town}/review/{result['question']}/", {"value": result["joint"]["value"]})

    exported = client.get("/collections/town/export.csv").getvalue().decode("utf-8-sig")
    rows = csv.DictReader(io.StringIO(exported))
    assert [(row["town"], row["town_review_status"]) for row in rows] == [("snow", "accepted")] * 2


def branches_on_a_name(source):
    """The lines that set a game's name against anything written out."""
    classes = "|".join(game.__name__ for game in GAMES.values())
    names = re.compile(rf"\b(game_name|game\.name|({classes})\.name)\b")
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.Compare | ast.Match):
            parts = list(ast.walk(node))
            is_named = names.search(ast.unparse(node))
        elif isinstance(node, ast.Call) and ast.unparse(node.func).endswith(
            ("filter", "exclude", "get", "Q")
        ):
            parts = [
                part for k in node.keywords if "game_name" in (k.arg or "") for part in ast.walk(k)
            ]
            is_named = True
        else:
            continue
        spelt = [p.value if isinstance(p, ast.Constant) else ast.unparse(p) for p in parts]
        if is_named and any(
            s in GAMES or re.fullmatch(rf"({classes})\.name", str(s)) for s in spelt
        ):
            yield node.lineno


@pytest.mark.parametrize(
    "branch",
    [
        'campaign.game_name == "year"',
        'game.name in ("tags", "explain")',
        "name != Tags.name",
        'campaigns.filter(game_name__in=["rapid"])',
    ],
)
def test_a_branch_on_a_name_would_be_found(branch):
    assert list(branches_on_a_name(branch)) == [1]


def test_the_engine_has_no_branch_on_a_games_name():
    found = []
    for package in ENGINE:
        for path in (ROOT / "crowd" / package).rglob("*.py"):
            found += [f"{path}:{line}" for line in branches_on_a_name(path.read_text("utf-8"))]
        for path in (ROOT / "templates" / package).rglob("*.html"):
            branches = re.findall(
                r"game[._]name (?:==|!=|in|not in) [\"']", path.read_text("utf-8")
            )
            found += [f"{path}: {branch}" for branch in branches]
    assert not found
