"""Time every leaderboard, through the page and the API, on a site with simulated volunteers.

    python -m benchmarks.leaderboards

It fills a throwaway SQLite site and asks a real `citystories serve` over loopback; nothing is
cached. The case is the hardest one: all volunteers play one campaign, all have points this week,
all are in a team, and the viewer is far down the list. Then the viewer plays, to time the answer
loop on a site of that size.
"""

import argparse
import json
import os
import statistics
import tempfile
import time
from itertools import product
from pathlib import Path
from typing import Any

import django
import httpx

from benchmarks.answer_loop.campaign import SHARES
from benchmarks.answer_loop.volunteers import Volunteer
from tests.running_site import Site

SLUG = "plates"
ITEMS = 20_000
UNANSWERED = 3000
TEAM_SIZE = 10


def fill(volunteers: int, answers: int) -> dict[str, Any]:
    """Give the viewer's cookie and token, and the sizes as the database counts them."""
    from django.db import connection, transaction
    from django.test import Client

    from citystories.accounts.keys import issue_key
    from citystories.accounts.models import User
    from citystories.archive.models import Collection, Item
    from crowd.campaigns import sql
    from crowd.campaigns.lifecycle import create_campaign
    from crowd.campaigns.models import Answer, Participation
    from crowd.rewards.calendar import today, week_of
    from crowd.rewards.models import Entry, Membership, Team

    collection = Collection.objects.create(slug=SLUG, title="Simulated")
    Item.objects.bulk_create(
        Item(collection=collection, identifier=n, title=f"Plate {n}")
        for n in range(ITEMS + UNANSWERED)
    )
    campaign = create_campaign(collection=collection, by=None, slug=SLUG)
    campaign.change(status="running", audience="anyone", min_seconds=0)
    people = User.objects.bulk_create(
        User(username=f"Simulated {n}", is_simulated=True) for n in range(volunteers)
    )
    Participation.objects.bulk_create(Participation(campaign=campaign, volunteer=p) for p in people)
    teams = Team.objects.bulk_create(
        Team(name=f"Team {n}", key=f"team {n}") for n in range(-(-volunteers // TEAM_SIZE))
    )
    Membership.objects.bulk_create(
        Membership(volunteer=p, team=teams[n % len(teams)]) for n, p in enumerate(people)
    )
    sql.run("PRAGMA cache_size=-500000")
    with transaction.atomic():
        sql.run(
            "WITH RECURSIVE turn(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM turn WHERE n + 1 < %s)"
            " INSERT INTO campaigns_answer (campaign_id, question_id, participation_id, purpose,"
            " value, is_ambiguous, reason, seconds, discount, created_at)"
            " SELECT p.campaign_id, 1 + (p.id * 7 + n) %% %s, p.id, 'real', %s, 0, '', 3, '',"
            " datetime('now') FROM campaigns_participation p CROSS JOIN turn",
            answers // volunteers,
            ITEMS,
            json.dumps({name: name == "place" for name in SHARES}),
        )
        sql.run(
            "INSERT INTO rewards_entry (volunteer_id, campaign_id, answer_id, reason, points, at)"
            " SELECT p.volunteer_id, a.campaign_id, a.id, 'answer',"
            " 1 + a.id * 31 %% (2 + p.id * 7919 %% 499) / 20, a.created_at"
            " FROM campaigns_answer a JOIN campaigns_participation p ON p.id = a.participation_id"
        )
        sql.run(
            "INSERT INTO rewards_score (volunteer_id, campaign_id, points, answers, week,"
            " week_points) SELECT volunteer_id, campaign_id, SUM(points), COUNT(*), %s, SUM(points)"
            " FROM rewards_entry GROUP BY volunteer_id",
            week_of(today()),
        )
        sql.run(
            "INSERT INTO rewards_tally (volunteer_id, points, answers, week, week_points,"
            " confirmed, day, day_points, streak, best_streak) SELECT volunteer_id, points,"
            " answers, week, week_points, 0, 0, 0, 0, 0 FROM rewards_score"
        )
        sql.run("UPDATE campaigns_question SET state = 'settled', wanted = 0 WHERE id <= %s", ITEMS)
    viewer, browser = User.objects.order_by("tally__points")[volunteers // 10], Client()
    browser.force_login(viewer)
    site = {
        "page": {"Cookie": f"sessionid={browser.cookies['sessionid'].value}"},
        "api": {"Authorization": f"Token {issue_key(kind='api', user=viewer)}"},
        "sizes": {model.__name__: model.objects.count() for model in (User, Team, Answer, Entry)},
    }
    connection.close()
    return site


def web_cpu_seconds(server: Site) -> float:
    return sum(sum(process.cpu_times()[:2]) for process in server.processes("web"))


def measure(
    client: httpx.Client, site: dict[str, Any], server: Site, repeats: int
) -> dict[str, Any]:
    found = {}
    for interface, of, period, slug in product(
        ("page", "api"), ("people", "teams"), ("week", "all"), ("", SLUG)
    ):
        path = "/leaderboard/" if interface == "page" else "/api/v1/leaderboard/"
        choice = {"of": of, "period": period} | ({"campaign": slug} if slug else {})
        times, cpu_before = [], web_cpu_seconds(server)
        for _ in range(repeats):
            began = time.perf_counter()
            reply = client.get(path, params=choice, headers=site[interface])
            times.append(1000 * (time.perf_counter() - began))
            own_row = 'aria-current="true"' if interface == "page" else '"is_mine":true'
            assert own_row in reply.raise_for_status().text
        found[f"{interface} {of} {period} {'campaign' if slug else 'overall'}"] = {
            "median_ms": round(statistics.median(times), 1),
            "p95_ms": round(statistics.quantiles(times, n=20, method="inclusive")[-1], 1),
            "cpu_ms": round(1000 * (web_cpu_seconds(server) - cpu_before) / repeats, 1),
        }
    return found


def play(site: dict[str, Any], server: Site, answers: int = 1000) -> dict[str, Any]:
    viewer = Volunteer(server.port, {"token": site["api"]["Authorization"].split()[1]}, seed=0)
    times, cpu_before = [], web_cpu_seconds(server)
    for _ in range(answers):
        began = time.perf_counter()
        viewer.answer()
        times.append(1000 * (time.perf_counter() - began))
    return {
        "median_ms": round(statistics.median(times), 1),
        "p95_ms": round(statistics.quantiles(times, n=20)[-1], 1),
        "web_cpu_ms": round(1000 * (web_cpu_seconds(server) - cpu_before) / answers, 1),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--volunteers", type=int, default=10_000)
    parser.add_argument("--answers", type=int, default=2_000_000)
    parser.add_argument("--repeats", type=int, default=40)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        server = Site(Path(folder), "", CITYSTORIES_ENCODER="off")
        server.command("migrate")
        os.environ.update(server.env)
        django.setup()
        site = fill(options.volunteers, options.answers)
        try:
            server.start()
            with httpx.Client(base_url=server.url, timeout=60) as client:
                measure(client, site, server, 3)  # Each web process compiles its templates once.
                boards = measure(client, site, server, options.repeats)
            answer = play(site, server)
            assert "Traceback" not in server.log, server.log
        finally:
            server.stop()
    slowest = {
        f"slowest_{figure}": max(board[figure] for board in boards.values())
        for figure in ("median_ms", "p95_ms", "cpu_ms")
    }
    print(
        json.dumps({"rows": site["sizes"], **slowest, "answer": answer, "boards": boards}, indent=1)
    )


if __name__ == "__main__":
    main()
