"""How soon a large campaign's first items have a prediction from their picture. Prints JSON.

    python -m benchmarks.classifier.first_hour [--items 140000] [--first 5000]

The clock starts with `citystories serve`, on a made-up collection in which nothing is embedded yet.
Every item shows the same drawn postcard, which is read and encoded anew for each.
"""

import argparse
import json
import sqlite3
import tempfile
import time
from contextlib import closing
from pathlib import Path

from benchmarks.answer_loop.site import python, serving
from mlcore.model import DEFAULT_ENCODER

HOUR = 3600
PREDICTED = (
    "SELECT COUNT(*) FROM archive_embedding e JOIN archive_item i ON i.cover_id = e.media_id"
    " JOIN campaigns_question q ON q.item_id = i.id WHERE q.prior IS NOT NULL"
    " AND e.id <= (SELECT MAX(embedded_through) FROM results_modelversion)"
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--items", type=int, default=140_000)
    parser.add_argument("--first", type=int, default=5000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        home = Path(folder)
        python(home, "citystories", "migrate")
        python(home, "benchmarks.answer_loop.campaign", str(options.items), "0")
        with closing(sqlite3.connect(home / "site.sqlite3", timeout=30)) as database:
            # The campaign was made with the model off, which ended this job at once.
            with database:
                database.execute(
                    "UPDATE jobs_job SET state = 'queued' WHERE name = 'results.embed'"
                )
            started, predicted = time.monotonic(), 0
            with serving(home, encoder=DEFAULT_ENCODER):
                while predicted < options.first and time.monotonic() - started < HOUR:
                    time.sleep(10)
                    (predicted,) = database.execute(PREDICTED).fetchone()
                seconds = round(time.monotonic() - started)
    print(json.dumps({"items": options.items, "predicted": predicted, "seconds": seconds}))


if __name__ == "__main__":
    main()
