"""Time word search and its views on a drawn archive, through page and API.

    python -m benchmarks.search [--items 140000] [--peer label-studio.json] [--keep FOLDER]

A visitor asks a real `citystories serve` on loopback, with the model off, over a new connection
each time. Figures are medians: `ms` until the last byte, `cpu_ms` of the web processes. The archive
is drawn and indexed first, unless FOLDER holds one. `--database` names an empty PostgreSQL one.
"""

import argparse
import json
import os
import statistics
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from http.client import HTTPConnection
from pathlib import Path
from typing import Any

import django

from benchmarks.search import drawing
from tests.running_site import Site

ROUNDS, VISITORS = 15, 8
FEW_HITS = f"q={drawing.FEW}+{drawing.RARE}"
SEARCHES = {
    "few_hundred_hits": FEW_HITS,
    "half_the_archive": f"q={drawing.HALF}",
    "everything": "",
    "combined": f"q={drawing.HALF}&years=1900-1930&near=46.8,8.2&km=80&category=Place&source=crowd",
}
Result = dict[str, Any]


def build(site: Site, items: int) -> Result:
    drawing.write_catalogues(site.home, items)
    site.command("migrate")
    started = time.perf_counter()
    for slug in drawing.COLLECTIONS:
        seen_by = "private" if slug == "private" else "public"
        site.command(
            "import", site.home / f"{slug}.csv", "--collection", slug, "--visibility", seen_by
        )
    importing = time.perf_counter() - started
    os.environ.update(site.env)
    django.setup()
    from citystories.explore.index.updating import catch_up, queue_all
    from citystories.explore.models import Change
    from citystories.jobs.models import Job

    drawing.add_pictures_links_and_statements()
    Job.objects.all().delete()  # Linking would replace the drawn links.
    Change.objects.all().delete()  # So that each item is indexed once.
    queue_all()
    started, used = time.perf_counter(), time.process_time()
    catch_up(wait=True)
    return {
        "items": items,
        "import_s": round(importing, 1),
        "index_s": round(time.perf_counter() - started, 1),
        "index_cpu_s": round(time.process_time() - used, 1),
    }


def get(site: Site, address: str) -> bytes:
    connection = HTTPConnection("127.0.0.1", site.port, timeout=120)
    connection.request("GET", address)
    reply = connection.getresponse()
    assert reply.status == 200, (address, reply.status)
    content = reply.read()
    connection.close()
    return content


def timed(site: Site, address: str) -> Result:
    web, times = site.processes("web"), []
    before = sum(sum(process.cpu_times()[:2]) for process in web)
    for _round in range(ROUNDS):
        started = time.perf_counter()
        get(site, address)
        times.append(time.perf_counter() - started)
    used = sum(sum(process.cpu_times()[:2]) for process in web) - before
    return {
        "ms": round(1000 * statistics.median(times), 1),
        "cpu_ms": round(1000 * used / ROUNDS, 1),
    }


def largest_web_process(site: Site) -> int:
    return round(max(process.memory_info().rss for process in site.processes("web")) / 1e6)


def measure(site: Site) -> Result:
    for _round in range(ROUNDS):
        get(site, "/sign-in/"), get(site, "/api/v1/collections/")
    report: Result = {"web_process_before_mb": largest_web_process(site)}
    started = time.perf_counter()
    concepts = json.loads(get(site, "/api/v1/search/"))["facets"]["concept"]
    report["first_search_ms"] = round(1000 * (time.perf_counter() - started))
    expanded = json.loads(get(site, "/api/v1/search/network/"))["nodes"][1:4]
    ways = {name: (f"/search/?{q}", f"/api/v1/search/?{q}") for name, q in SEARCHES.items()}
    for name, view, q in [
        ("timeline", "timeline", ""),
        ("timeline_century", "timeline", "period=1900-1999"),
        ("map", "map", "zoom=7"),
        ("map_town", "map", "zoom=10&bounds=46.5,7.5,47,8.7"),
        ("network", "network", ""),
        ("network_expanded", "network", "&".join(f"expand={n['value']}" for n in expanded)),
        ("network_in_years", "network", f"around={concepts[1]['value']}&years=1900-1930"),
    ]:
        ways[name] = f"/search/?view={view}&{q}", f"/api/v1/search/{view}/?{q}"
    addresses = [address for pair in ways.values() for address in pair]
    with ThreadPoolExecutor(VISITORS) as visitors:
        list(visitors.map(lambda address: get(site, address), addresses * 4))
    for name, (page, api) in ways.items():
        hits = {"hits": json.loads(get(site, api))["count"]} if name in SEARCHES else {}
        report[name] = hits | {"page": timed(site, page), "api": timed(site, api)}
    for name, begun in (("suggestions", drawing.FEW[:4]), ("suggestions_two_letters", "ne")):
        report[name] = {"api": timed(site, f"/api/v1/search/suggestions/?q={begun}")}
    return report | {"web_process_mb": largest_web_process(site)}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--items", type=int, default=140_000)
    parser.add_argument("--peer", type=Path, help="Label Studio's JSON for as many tasks")
    parser.add_argument("--keep", type=Path, metavar="FOLDER")
    parser.add_argument("--database", default="", metavar="URL")
    args = parser.parse_args()
    peer = json.loads(args.peer.read_text()) if args.peer else None
    if peer and peer["tasks"] != args.items:
        parser.error(f"the peer was measured with {peer['tasks']} tasks")
    with ExitStack() as stack:
        home = args.keep or Path(stack.enter_context(tempfile.TemporaryDirectory()))
        home.mkdir(exist_ok=True)
        site = Site(home.resolve(), args.database, CITYSTORIES_ENCODER="off")
        if not (built := home / "built.json").exists():
            built.write_text(json.dumps(build(site, args.items)))
        report = {"cores": os.cpu_count(), **json.loads(built.read_text())}
        if report["items"] != args.items:
            parser.error(f"{home} holds {report['items']} items")
        site.command("search", drawing.FEW)  # After an upgrade, this waits for the index.
        stack.callback(site.stop)
        site.start()
        report |= measure(site)
    if peer:
        report["label_studio_ms"] = theirs = round(1000 * peer["text_filter"]["wall_s"])
        for way in ("page", "api"):
            ours = report["few_hundred_hits"][way]
            ours["times_as_fast"] = round(theirs / ours["ms"], 1)
    print(json.dumps(report, indent=2))


if __name__ == "__main__":
    main()
