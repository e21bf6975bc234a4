"""Time every page, API route, job and command on two sites, one ten times the other. Prints JSON.

    python -m benchmarks.sweep FOLDER [--parts pages jobs commands] [--only REGEX]

The sites are built in FOLDER once: drawn items and simulated answers, with the image model off.
Requests go through Django's test client, so there is no network, and their writes are rolled back.
A request whose first call takes over 30 ms is repeated; its `ms` and `cpu_ms` are then medians of
the later calls. `lock_ms` is the CPU time of the longest write transaction, during which SQLite
keeps every volunteer waiting. `growth` is the large site's CPU time over the small one's. `peak_mb`
is never below the 100 or so of the process that starts the work. Refused requests are not counted;
`untimed` says why a call has no timing. `shown_again_with_errors` and `changed_nothing` name those
whose real work was not reached. A summary follows on stderr. Run one sweep at a time in a FOLDER,
since each issues new API tokens.

A long job is cut short. Its growth is then that of `projected_cpu_ms`, what it would take to finish
the present stage at the pace so far. If it tells no total, its growth is ten times that of
`step_ms`, since ten times the data take ten times the steps. Only `--cut 0` shows a job's later
stages, or that it slows down as it goes.
"""

import argparse
import json
import os
import shutil
import socket
import subprocess
import sys
from pathlib import Path
from urllib.parse import urlsplit

import psycopg

from benchmarks.sweep.report import compare, in_words, summary

SIZES = SMALL, LARGE = 14_000, 140_000  # items
SMALL_ANSWERS = 200_000
PARTS = ("pages", "jobs", "commands")


class Place:
    """A site's folder, and its database if that is on a PostgreSQL `server`."""

    def __init__(self, folder, server, name):
        self.folder, self.server, self.name = folder, server, name
        self.home = folder / f"{'postgresql' if server else 'sqlite'}-{name}"
        self.database = f"sweep_{name}"

    def step(self, *arguments):
        url = self.server and urlsplit(self.server)._replace(path=f"/{self.database}").geturl()
        # A real installation's storage, backups and mail must not be inherited.
        variables = {key: text for key, text in os.environ.items() if "CITYSTORIES" not in key}
        variables |= {
            "DJANGO_SETTINGS_MODULE": "citystories.settings",
            "CITYSTORIES_HOME": str(self.home),
            "CITYSTORIES_DATABASE_URL": url,
            "CITYSTORIES_ENCODER": "off",
            "CITYSTORIES_SECRET_KEY": "only for drawn sites",
            "OMP_NUM_THREADS": "1",
        }
        command = [sys.executable, "-m", "benchmarks.sweep.site", *map(str, arguments)]
        with socket.socket() as deaf:  # It stands for DBpedia, and refuses every connection.
            deaf.bind(("127.0.0.1", 0))
            variables["CITYSTORIES_SPARQL_ENDPOINT"] = f"http://127.0.0.1:{deaf.getsockname()[1]}/"
            return json.loads(subprocess.check_output(command, env=variables))

    def clear(self):
        shutil.rmtree(self.home, ignore_errors=True)
        self.administer(f"DROP DATABASE IF EXISTS {self.database} WITH (FORCE)")

    def administer(self, statement):
        if self.server:
            with psycopg.connect(self.server, autocommit=True) as server:
                server.execute(statement)

    def build(self):
        """The large site is grown from the small one."""
        if (self.home / "built").exists():
            return
        if self.name == SMALL:
            self.clear()
            self.home.mkdir(parents=True)
            self.administer(f"CREATE DATABASE {self.database}")
            self.step("build", SMALL, SMALL_ANSWERS)
        else:
            small = Place(self.folder, self.server, SMALL)
            small.build()
            small.step("update")
            small.copy(self.name).step("multiply")
        (self.home / "built").touch()

    def copy(self, name):
        twin = Place(self.folder, self.server, name)
        twin.clear()
        shutil.copytree(self.home, twin.home, ignore=shutil.ignore_patterns("built"))
        self.administer(f"CREATE DATABASE {twin.database} TEMPLATE {self.database}")
        return twin

    def time(self, part, only, repeats, cut):
        if part == "pages":
            return self.step(part, only, repeats)
        twin = self.copy(f"{self.name}_copy")
        try:
            return twin.step(part, only, *([cut] if part == "jobs" else []))
        finally:
            twin.clear()


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    parser.add_argument("--parts", nargs="*", choices=PARTS, default=PARTS, help="none: only build")
    parser.add_argument("--only", default="", metavar="REGEX", help="of the names in the output")
    parser.add_argument("--items", nargs="+", type=int, choices=SIZES, default=list(SIZES))
    parser.add_argument(
        "--postgresql", default="", metavar="URL", help="a local superuser; makes sweep_*"
    )
    parser.add_argument("--repeats", type=int, default=3, help="of a request, after its first")
    parser.add_argument(
        "--cut", type=int, default=2, metavar="SECONDS", help="of a job's CPU; 0: let it run whole"
    )
    options = parser.parse_args()
    found = {}
    for items in options.items:
        place = Place(options.folder.resolve(), options.postgresql, items)
        place.build()
        site = found[items] = {"rows": place.step("update"), "untimed": {}}
        for part in options.parts:
            timed = place.time(part, options.only, options.repeats, options.cut)
            site |= timed | {"untimed": site["untimed"] | timed["untimed"]}
    kinds = compare(found)
    rows = {items: each["rows"] for items, each in found.items()}
    print(
        json.dumps({"rows": rows, **summary(kinds), "untimed": site["untimed"], **kinds}, indent=1)
    )
    print(*in_words(found), sep="\n", file=sys.stderr)


if __name__ == "__main__":
    main()
