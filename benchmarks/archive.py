"""Time import and export through the command and the API, and the resizing of pictures.

    python -m benchmarks.archive [--records 140000] [--pictures 60] [--peer label-studio.json]

Records are made up, with a title, a description and an address that is not fetched. Commands are
timed from start to exit. The API is a real `citystories serve` on loopback: the import from its
first request until it is done, the export until the last byte. `peak_mb` is the largest process,
and `all_processes_peak_mb` their sum, with shared pages counted once (on Linux).

Pictures are drawn 12-megapixel JPEGs. Ours is a whole import: checksum, web copy, thumbnail,
fingerprint, database. The plain loop only opens each and resizes it to the web copy's size.
"""

import argparse
import csv
import json
import os
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

import django
import numpy as np
import psutil
from PIL import Image

from tests.running_site import Site

SUBJECTS = ("harbour", "market", "school", "tram", "church", "farm", "bridge", "parade")
SETTLING_SECONDS = 8  # Starting the site is no cost of importing.
Result = dict[str, Any]


def write_records(path: Path, count: int) -> None:
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["title", "description", "image"])
        for number in range(count):
            subject, year = SUBJECTS[number % len(SUBJECTS)], 1880 + number % 97
            about = f"View of the {subject} in {year}. Glass negative from the town archive."
            address = f"/static/samples/sample.jpg?plate={number}"
            writer.writerow([f"The {subject}, plate {number}", about, address])


@contextmanager
def measured() -> Iterator[Result]:
    """The time and memory of everything that this process has started."""
    root = psutil.Process()
    result: Result = {"peak_mb": 0, "all_processes_peak_mb": 0}
    over = threading.Event()

    def spent() -> float:
        return sum(sum(each.cpu_times()[:4]) for each in [root, *root.children(recursive=True)])

    def memory() -> tuple[int, int]:
        with suppress(psutil.Error, ValueError):
            sizes = [child.memory_full_info() for child in root.children(recursive=True)]
            whole = sum(getattr(size, "pss", size.rss) for size in sizes)
            return round(max(size.rss for size in sizes) / 1e6), round(whole / 1e6)
        return 0, 0

    def watch() -> None:
        while not over.wait(0.2):
            for name, size in zip(("peak_mb", "all_processes_peak_mb"), memory(), strict=True):
                result[name] = max(result[name], size)

    result["all_processes_before_mb"] = memory()[1]
    watcher = threading.Thread(target=watch)
    watcher.start()
    started, before, own = time.perf_counter(), spent(), time.process_time()
    try:
        yield result
    finally:
        seconds = time.perf_counter() - started
        over.set()
        watcher.join()
    used = spent() - before - (time.process_time() - own)
    result.update(wall_s=round(seconds, 2), cpu_s=round(used, 2))


def through_commands(site: Site, table: Path, count: int) -> Result:
    def timed(*arguments: str) -> tuple[Result, str]:
        with measured() as result:
            return result, site.command(*arguments, "--collection", "photos")

    found = {}
    for name, outcome in (("import", "created"), ("reimport", "unchanged")):
        found[name], report = timed("import", str(table), "--json")
        assert json.loads(report)[outcome] == count
    for file_format in ("jsonl", "csv"):
        found[f"export_{file_format}"], content = timed("export", "--format", file_format)
        assert content.count("\n") == count + (file_format == "csv")
    return found


def through_api(site: Site, table: Path, count: int) -> Result:
    token = site.command("user", "add", "keeper", "--role", "admin").split()[-1]
    found: Result = {}
    with ExitStack() as stack:
        stack.callback(site.stop)
        site.start()
        client = stack.enter_context(site.client(token))
        client.get("imports/").raise_for_status()
        time.sleep(SETTLING_SECONDS)
        with measured() as found["import"], table.open("rb") as file:
            run = client.post("imports/", json={"collection": "photos"}).json()
            client.post(f"imports/{run['id']}/files/", files={"spreadsheet": file})
            run = client.post(f"imports/{run['id']}/start/", json={}).json()
            while run["state"] == "importing":
                time.sleep(0.2)
                run = client.get(f"imports/{run['id']}/").json()
        assert run["created"] == count, run
        for file_format in ("jsonl", "csv"):
            with measured() as found[f"export_{file_format}"]:
                content = client.get(f"collections/photos/export/{file_format}/").content
            assert content.count(b"\n") == count + (file_format == "csv")
    return found


def draw_pictures(folder: Path, count: int) -> None:
    """Shapes under grain, which packs to about the 4 MB of a camera's file."""
    random = np.random.default_rng(0)
    grain = Image.effect_noise((4000, 3000), 40).convert("RGB")
    for number in range(count):
        shapes = Image.fromarray(random.integers(0, 256, (60, 80, 3), np.uint8))
        picture = Image.blend(shapes.resize(grain.size, Image.Resampling.BILINEAR), grain, 0.17)
        picture.save(folder / f"{number}.jpg", quality=92)


def resizing(site: Site, count: int) -> Result:
    os.environ.update(site.env)
    django.setup()
    from citystories.archive.importing.runs import import_now

    (folder := site.home / "scans").mkdir()
    draw_pictures(folder, count)
    paths = sorted(folder.iterdir())
    import_now(paths[0], slug="warm-up")

    def plain() -> None:
        for path in paths:
            Image.open(path).resize((1600, 1200))

    def ours() -> None:
        assert import_now(folder, slug="scans").pictures == count

    found: Result = {"pictures": count, "file_mb": round(paths[0].stat().st_size / 1e6, 1)}
    for work in (plain, ours):
        wall, used = time.perf_counter(), time.process_time()
        work()
        found[work.__name__] = {
            "per_s": round(count / (time.perf_counter() - wall), 1),
            "cpu_ms_each": round(1000 * (time.process_time() - used) / count),
        }
    return found | {"times_as_fast": round(found["ours"]["per_s"] / found["plain"]["per_s"], 2)}


def new_site(parent: str, name: str) -> Site:
    (home := Path(parent, name)).mkdir()
    site = Site(home, "", CITYSTORIES_ENCODER="off")
    site.command("migrate")
    return site


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--records", type=int, default=140_000, help="0 leaves this part out")
    parser.add_argument("--pictures", type=int, default=60, help="0 leaves this part out")
    parser.add_argument("--peer", type=Path, help="Label Studio's JSON for as many tasks")
    args = parser.parse_args()
    peer = json.loads(args.peer.read_text()) if args.peer else None
    if peer and peer["tasks"] != args.records:
        parser.error(f"the peer was measured with {peer['tasks']} tasks")
    report: Result = {"cores": os.cpu_count(), "records": args.records}
    with tempfile.TemporaryDirectory() as folder:
        write_records(table := Path(folder, "photos.csv"), args.records)
        ways = {"command": through_commands, "api": through_api} if args.records else {}
        for way, measure in ways.items():
            report[way] = measure(new_site(folder, way), table, args.records)
            for name, result in report[way].items():
                theirs = {"import": "import", "export": "export_all"}.get(name.partition("_")[0])
                if peer and theirs in peer:
                    result["times_as_fast"] = round(peer[theirs]["wall_s"] / result["wall_s"], 1)
        if args.pictures:
            report["resizing"] = resizing(new_site(folder, "pictures"), args.pictures)
    print(json.dumps(report, indent=2))


if __name__ == "__main__":
    main()
