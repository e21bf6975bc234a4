"""Link 5,000 items with an empty cache, then again, then once more from the cache alone."""

import json
import random
import re
import time
from unittest.mock import patch

from benchmarks.linking.catalogues import FILES, link, make_collection, read_catalogue
from citystories.knowledge.choices import relink
from citystories.knowledge.dbpedia import sparql
from citystories.knowledge.models import Mention, Reply

ITEMS = 5000


def drawn_items(data):
    """Real titles, each with a sentence drawn from the linking sets, so that few items repeat."""
    rows = [row for name in FILES for row, _ in read_catalogue(data, name) if row["title"]]
    sentences = [
        sentence
        for path in sorted((data / "linking").glob("*-en.jsonl"))
        for line in path.read_bytes().splitlines()
        for sentence in re.split(r"(?<=[a-z]\.) ", json.loads(line)["text"])
    ]
    draw = random.Random(0).choice
    return [draw(rows) | {"description": draw(sentences)} for _ in range(ITEMS)]


def timed(collection):
    with patch.object(sparql, "_ask", wraps=sparql._ask) as asked:
        wall, cpu = time.perf_counter(), time.process_time()
        link(collection)
        return {
            "seconds": round(time.perf_counter() - wall, 1),
            "cpu_seconds": round(time.process_time() - cpu, 1),
            "requests": asked.call_count,
        }


def run(options):
    Reply.objects.all().delete()
    collection = make_collection(drawn_items(options.data), look_up=True)
    results = {"items": ITEMS, "first_run": timed(collection), "second_run": timed(collection)}
    relink(collection)
    results["relinking_every_item"] = timed(collection)
    mentions = Mention.objects.filter(item__collection=collection)
    return results | {"names_looked_up": Reply.objects.count(), "mentions": mentions.count()}
