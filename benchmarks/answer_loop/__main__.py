"""Measure the answer loop of `citystories serve`, through the API and through the page.

    python -m benchmarks.answer_loop --items 5000 --peer label-studio.json

The campaign has default settings and 30 known answers, so quiz, gold, standing and points are all
on; the image model is off. Each loop gets a fresh copy of the installation. CPU is user plus system
time: `cpu_ms_per_answer` over all of the site's processes, `web_cpu_ms_per_answer` over those that
answer requests. A loop ends early when it has used up a share of the questions.
"""

import argparse
import json
import os
import shutil
import statistics
import sys
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from benchmarks.answer_loop.site import cpu, python, serving, wait_until_idle
from benchmarks.answer_loop.volunteers import PageVolunteer, Volunteer

INTERFACES = {"api": Volunteer, "page": PageVolunteer}
WARM_UP_ANSWERS = 12  # Past the quiz.


def loop(home: Path, kind: type[Volunteer], keys: list[Any], args: Any) -> dict[str, Any]:
    latencies: list[float] = []
    errors: Counter[str] = Counter()

    def play(volunteer: Volunteer) -> None:
        while volunteer.offer and len(latencies) < 0.9 * args.items:
            if (start := time.perf_counter()) > deadline:
                break
            try:
                volunteer.answer()
                latencies.append(time.perf_counter() - start)
            except OSError as error:
                errors[str(error)] += 1

    with serving(home) as (server, port), ThreadPoolExecutor(len(keys)) as pool:
        volunteers = [kind(port, key, seed) for seed, key in enumerate(keys)]
        list(pool.map(lambda one: [one.answer() for _ in range(WARM_UP_ANSWERS)], volunteers))
        everything = [server, *server.children(recursive=True)]
        web = next(child for child in server.children() if "web" in child.cmdline())
        web = [web, *web.children()]
        time.sleep(3)
        wait_until_idle(everything)
        started, before = time.perf_counter(), (cpu(everything), cpu(web))
        deadline = started + args.seconds
        list(pool.map(play, volunteers))
        seconds, after = time.perf_counter() - started, (cpu(everything), cpu(web))
        memory = max(process.memory_info().rss for process in web)
    return {
        "answers": len(latencies),
        "errors": dict(errors),
        "answers_per_s": round(len(latencies) / seconds, 1),
        "p50_ms": round(1000 * statistics.median(latencies), 1),
        "p95_ms": round(1000 * statistics.quantiles(latencies, n=20)[-1], 1),
        "cpu_ms_per_answer": round(1000 * (after[0] - before[0]) / len(latencies), 2),
        "web_cpu_ms_per_answer": round(1000 * (after[1] - before[1]) / len(latencies), 2),
        "web_process_mb": round(memory / 1e6),
    }


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--items", type=int, default=5000)
    parser.add_argument("--users", type=int, nargs="+", default=[1, 16])
    parser.add_argument("--seconds", type=float, default=15)
    parser.add_argument("--peer", type=Path, help="Label Studio's JSON for as many tasks")
    args = parser.parse_args()
    peer = json.loads(args.peer.read_text()) if args.peer else {"tasks": args.items}
    if peer["tasks"] != args.items:
        parser.error(f"the peer was measured on {peer['tasks']} tasks, not on {args.items}")
    report: dict[str, Any] = {"items": args.items, "cores": os.cpu_count()}
    with tempfile.TemporaryDirectory() as folder:
        filled = Path(folder, "filled")
        python(filled, "citystories", "migrate", "-v0")
        sizes = map(str, (args.items, max(args.users)))
        keys = json.loads(python(filled, "benchmarks.answer_loop.campaign", *sizes))
        for users in args.users:
            for name, kind in INTERFACES.items():
                home = shutil.copytree(filled, Path(folder, f"{name}{users}"))
                result = report[f"{name}_{users}"] = loop(home, kind, keys[:users], args)
                if theirs := peer.get(f"loop_{users}", {}).get("cpu_ms_per_answer"):
                    result["peer_cpu_ms_per_answer"] = theirs
                    result["times_less_cpu"] = round(theirs / result["cpu_ms_per_answer"], 1)
                print(name, users, json.dumps(result), file=sys.stderr, flush=True)
    print(json.dumps(report, indent=2))


main()
