"""Search by meaning, example and sketch, through the code that the site runs. Prints JSON.

    python -m benchmarks.pictures quality DATA [--home FOLDER] [--sample N]
    python -m benchmarks.pictures speed DATA [--items N]

DATA holds collections/cartes-postales, collections/idaho and classification/idaho.csv.
A --home keeps the site that it builds, with its embeddings, for the next run.
"""

import argparse
import json
import os
import tempfile
from pathlib import Path

import django

from citystories.home import prepare_home


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["quality", "speed"])
    parser.add_argument("data", type=Path)
    parser.add_argument("--home")
    parser.add_argument("--sample", type=int, default=200)
    parser.add_argument("--items", type=int, default=140_000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["CITYSTORIES_HOME"] = str(Path(options.home or folder, options.part))
        os.environ["CITYSTORIES_DATABASE_URL"] = os.environ["CITYSTORIES_MODEL_ADDRESS"] = ""
        os.environ["DJANGO_SETTINGS_MODULE"] = "citystories.settings"
        prepare_home()
        django.setup()
        from benchmarks.pictures import quality, speed
        from citystories.schema import migrate_if_needed

        migrate_if_needed()
        if options.part == "quality":
            found = quality.measure(options.data, options.sample)
        else:
            found = speed.measure(options.data, options.items)
    print(json.dumps(found, indent=1))


main()
