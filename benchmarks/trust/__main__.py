"""Simulate honest volunteers and bad actors: `python -m benchmarks.trust PART`. Prints JSON."""

import argparse
import json
import os
import tempfile

import django

SEEDS = {"accuracy": 4, "stopping": 25, "fairness": 2, "regulars": 1}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("part", choices=SEEDS)
parser.add_argument("--first-seed", type=int, default=2000, help="lower ones served in tuning")
parser.add_argument("--seeds", type=int, help="how many")
options = parser.parse_args()

with tempfile.TemporaryDirectory() as home:
    os.environ |= {
        "CITYSTORIES_HOME": home,
        "CITYSTORIES_ENCODER": "off",
        "CITYSTORIES_DATABASE_URL": "",
        "CITYSTORIES_SECRET_KEY": "simulation",
        "DJANGO_SETTINGS_MODULE": "citystories.settings",
    }
    django.setup()
    from django.core.management import call_command
    from django.db import connection

    from benchmarks.trust import parts

    connection.cursor().execute("PRAGMA synchronous=OFF")
    call_command("migrate", verbosity=0, skip_checks=True)
    seeds = range(options.first_seed, options.first_seed + (options.seeds or SEEDS[options.part]))
    print(json.dumps(getattr(parts, options.part)(seeds), indent=1))
