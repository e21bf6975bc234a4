"""A thousand simulated volunteers play at once, while imports and trainings run. Prints JSON.

    python -m benchmarks.rush [--volunteers 1000] [--minutes 10] [--database postgres://…]

The site is the answer loop's, with every feature on. All arrive within a minute, and then the
minutes begin. Each does what the page does: it opens the play page, takes the quiz, and every ten
seconds sends an answer and fetches a photo. Every request counts, from the first.
An answer's delay counts from when it was due, so a stalled site cannot hide behind fewer requests.
Meanwhile an archivist imports records and photos over the API, again as soon as one import is done,
and the model is trained again as soon as a training ends. The volunteers share the site's cores.
"""

import argparse
import asyncio
import io
import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter, defaultdict
from itertools import count
from pathlib import Path

import django
import httpx
import numpy as np

from benchmarks.answer_loop.connection import Connection
from benchmarks.answer_loop.site import cpu, environment, filled, roles, serving, wait_until_idle
from benchmarks.answer_loop.volunteers import LANGUAGES, first_offer, guess
from benchmarks.archive import write_records
from mlcore.model import DEFAULT_ENCODER

EVERY_SECONDS = 10
RECORDS, PHOTOS = 20_000, 20


class Crowd:
    def __init__(self, port, arriving, ends_at):
        self.port, self.arriving, self.ends_at = port, arriving, ends_at
        self.delays, self.errors, self.counts = defaultdict(list), Counter(), Counter()

    async def ask(self, browser, kind, path, *, due=None, body="", language):
        due = due or time.perf_counter()
        method, header = "POST" if body else "GET", f"Accept-Language: {language}\r\n"
        try:
            status, content = await asyncio.wait_for(browser.send(method, path, body, header), 60)
        except (OSError, EOFError) as error:
            status, content, browser.pipe = type(error).__name__, None, None
        self.delays[kind].append(time.perf_counter() - due)
        if status != 200:
            self.errors[f"{kind}: {status}"] += 1
        return content if status == 200 else None

    async def play(self, number, session):
        rng, browser = random.Random(number), Connection(self.port, session)
        speaks = {"language": LANGUAGES[number % len(LANGUAGES)]}
        await asyncio.sleep(rng.uniform(0, self.arriving))
        due = time.perf_counter()
        page = await self.ask(browser, "page", "/campaigns/plates/play/", **speaks)
        offer = page and first_offer(page)
        while offer and (due := due + EVERY_SECONDS) < self.ends_at:
            await asyncio.sleep(due - time.perf_counter())
            path = f"/api/v1/offers/{offer['token']}/answer/?ahead=1"
            body = json.dumps({"value": guess(offer["title"], rng)})
            if content := await self.ask(browser, "answer", path, due=due, body=body, **speaks):
                reply = json.loads(content)
                self.counts["acknowledged"] += 1
                if offer := reply["next"]:
                    photo = (reply["after"] or offer)["media_url"]
                    await self.ask(browser, "photo", photo, **speaks)
                else:
                    self.counts[f"left_when_{reply['stage']}"] += 1

    async def run(self, sessions):
        await asyncio.gather(*(self.play(*each) for each in enumerate(sessions)))


def keep_importing(crowd, token, folder):
    from crowd.sample.postcards import POSTCARDS, draw_postcard

    write_records(table := folder / "records.csv", RECORDS)
    cards = [draw_postcard(card).resize((3000, 2000)) for card in POSTCARDS[:PHOTOS]]
    api = httpx.Client(
        base_url=f"http://127.0.0.1:{crowd.port}/api/v1/imports/",
        headers={"Authorization": f"Token {token}"},
        timeout=120,
    )
    for turn in count():
        files = [("spreadsheet", ("records.csv", table.read_bytes()))]
        for number, card in enumerate(cards):
            card.save(file := io.BytesIO(), "JPEG", quality=90, comment=str(turn))
            files.append(("files", (f"{turn}-{number}.jpg", file.getvalue())))
        pk = api.post("", json={"collection": f"more-{turn}"}).raise_for_status().json()["id"]
        api.post(f"{pk}/files/", files=files).raise_for_status()
        api.post(f"{pk}/start/", json={}).raise_for_status()
        began = time.perf_counter()
        while (run := api.get(f"{pk}/").raise_for_status().json())["state"] != "done":
            crowd.counts |= {"longest_import_seconds": round(time.perf_counter() - began)}
            if run["error"] or time.perf_counter() > crowd.ends_at:
                return
            time.sleep(1)
        crowd.counts["records_imported"] += run["created"]


def keep_training(crowd):
    from citystories.jobs.queue import latest_job, start_job
    from crowd.campaigns.models import Campaign

    pk = Campaign.objects.get(slug="plates").pk
    while time.perf_counter() < crowd.ends_at:
        if not latest_job("results.train", campaign_id=pk).is_active:
            start_job("results.train", campaign_id=pk)
        time.sleep(1)


def beside(crowd, work, *arguments):
    def guarded():
        try:
            work(crowd, *arguments)
        except Exception as error:
            crowd.errors[f"{work.__name__}: {error}"] += 1

    (thread := threading.Thread(target=guarded)).start()
    return thread


def rush(folder, options):
    ready, home = Path(options.keep or folder, str(options.items)), folder / "site"
    keys = filled(ready, options.items, options.volunteers)
    assert len(keys) == options.volunteers, "The kept site has too few volunteers."
    if options.database:
        os.environ["CITYSTORIES_SECRET_KEY"] = (ready / "secret-key").read_text()
        move = [sys.executable, "-m", "citystories", "move", ready]
        subprocess.check_call(move, env=environment(home, options.database), stdout=sys.stderr)
    else:
        shutil.copytree(ready, home)
    os.environ.update(environment(home, options.database))
    django.setup()
    from citystories.accounts.keys import issue_key
    from citystories.accounts.people import create_account
    from citystories.jobs.models import Job
    from crowd.campaigns.models import Answer

    archivist = create_account(name="archivist", password=None, role="archivist")
    token = issue_key(kind="api", user=archivist)
    with serving(home, options.database, DEFAULT_ENCODER) as (server, port):
        time.sleep(5)
        wait_until_idle([server, *server.children(recursive=True)])
        processes, jobs = roles(server), Job.objects.filter(pk__gt=Job.objects.latest("pk").pk)
        before = {role: cpu(each) for role, each in processes.items()}
        seconds = options.arriving + 60 * options.minutes
        crowd = Crowd(port, options.arriving, time.perf_counter() + seconds)
        threads = [beside(crowd, keep_importing, token, home), beside(crowd, keep_training)]
        asyncio.run(crowd.run([key["session"] for key in keys]))
        cores = {
            role: round((cpu(each) - before[role]) / seconds, 2) for role, each in processes.items()
        }
        memory = {
            role: round(max(process.memory_info().rss for process in each) / 1e6)
            for role, each in processes.items()
        }
        for thread in threads:
            thread.join()
    shares = {"p50_ms": 50, "p95_ms": 95, "p99_ms": 99, "slowest_ms": 100}
    return {
        "errors": crowd.errors,
        "failed_jobs": list(jobs.exclude(error="").values_list("name", "error")),
        **crowd.counts,
        "stored": Answer.objects.count(),
        "trainings": jobs.filter(name="results.train", state="done").count(),
        "refits": jobs.filter(name="results.refit", state="done").count(),
        **{
            kind: {name: round(1000 * np.percentile(delays, q)) for name, q in shares.items()}
            for kind, delays in crowd.delays.items()
        },
        "answer_p95_ms_by_tenth_of_the_run": [
            round(1000 * np.percentile(part, 95))
            for part in np.array_split(crowd.delays["answer"], 10)
        ],
        "cores_used": cores,
        "largest_process_mb": memory,
    }


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--volunteers", type=int, default=1000)
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--arriving", type=float, default=60, metavar="SECONDS")
    parser.add_argument("--items", type=int, default=140_000)
    parser.add_argument("--database", default="", help="An empty PostgreSQL database.")
    parser.add_argument("--keep", help="A folder in which the filled site stays, for next time.")
    with tempfile.TemporaryDirectory() as folder:
        print(json.dumps(rush(Path(folder), parser.parse_args()), indent=2))


if __name__ == "__main__":
    main()
