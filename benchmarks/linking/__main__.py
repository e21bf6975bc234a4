"""Benchmarks of entity linking. Each prints JSON; docs/linking.md has the figures.

python -m benchmarks.linking accuracy DATA --endpoint URL
python -m benchmarks.linking places DATA [--endpoint URL]
python -m benchmarks.linking speed DATA --endpoint URL

Every fourth document and every second catalogue row is held out. The rest is for development.
"""

import argparse
import importlib
import json
import os
import tempfile
from pathlib import Path

import django

from citystories.home import prepare_home

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("benchmark", choices=["accuracy", "places", "speed"])
parser.add_argument("data", type=Path, help="The folder that holds linking/ and collections/.")
parser.add_argument("--endpoint", default="", help="A SPARQL server of your own.")
parser.add_argument("--part", choices=["development", "held_out"], help="Default: both.")
parser.add_argument("--home", help="Keep the cache and the gazetteer's index here between runs.")
parser.add_argument("--errors", action="store_true", help="List the mistakes on standard error.")
options = parser.parse_args()
if not options.endpoint and options.benchmark != "places":
    parser.error("this benchmark needs --endpoint")

with tempfile.TemporaryDirectory() as home:
    os.environ["CITYSTORIES_HOME"] = options.home or home
    os.environ["CITYSTORIES_DATABASE_URL"] = ""
    os.environ["CITYSTORIES_ENCODER"] = "off"
    os.environ["CITYSTORIES_SPARQL_ENDPOINT"] = options.endpoint
    os.environ["DJANGO_SETTINGS_MODULE"] = "citystories.settings"
    prepare_home()
    django.setup()
    importlib.import_module("citystories.schema").migrate_if_needed()
    options.parts = [options.part] if options.part else ["development", "held_out"]
    benchmark = importlib.import_module(f"benchmarks.linking.{options.benchmark}")
    print(json.dumps(benchmark.run(options), indent=1))
