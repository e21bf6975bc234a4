"""Precision, recall and F1. A link is right if its start, end and entity are as annotated."""

import json
import re
import sys
from collections import Counter

from citystories.knowledge.dbpedia.addresses import chapter_of, title_of
from citystories.knowledge.dbpedia.candidates import BY_LABEL
from citystories.knowledge.dbpedia.entities import english_twins
from citystories.knowledge.dbpedia.sparql import literal, select
from citystories.knowledge.linkers.built_in import BuiltInLinker
from citystories.knowledge.linkers.spotting import pipeline
from citystories.knowledge.texts import link_texts

LONGEST = 6  # words


def exact_labels(documents):
    """The baseline: from left to right, the longest capitalised words that are some label.

    Single letters and stop words are left out.
    """
    spans = []
    for document in documents:
        words = list(re.finditer(r"\w+", document["text"]))
        stop_words = pipeline(document["language"], False).Defaults.stop_words
        spans.append(
            [
                (first.start(), last.end())
                for index, first in enumerate(words)
                for last in reversed(words[index : index + LONGEST])
                if first[0][0].isupper() and last[0][0].isupper()
                if first is not last or (len(first[0]) > 1 and first[0].lower() not in stop_words)
            ]
        )
    terms = {
        literal(document["text"][start:end], document["language"])
        for document, some in zip(documents, spans, strict=True)
        for start, end in some
    }
    rows = result_of(select(BY_LABEL, sorted(terms), batch=500))
    rows.sort(key=lambda row: -len(row["s"]["value"]))  # The plainest title wins.
    pages = {r["name"]["value"]: r["s"]["value"] for r in rows if chapter_of(r["s"]["value"])}
    for document, some in zip(documents, spans, strict=True):
        links, reached = set(), 0
        for start, end in some:
            if start >= reached and (uri := pages.get(document["text"][start:end])):
                links.add((start, end, title_of(uri)))
                reached = end
        yield links


def built_in(documents):
    texts = [(document["text"], document["language"]) for document in documents]
    for links in link_texts(texts, linker=BuiltInLinker()):
        yield {(link.start, link.end, title_of(link.entity.uri)) for link in links}


def titles(documents):
    """Each annotated IRI's title. A German one is its English twin's, where the graph has one."""
    uris = {mention["uri"] for d in documents for mention in d["mentions"] if mention["uri"]}
    twins = result_of(english_twins(filter(chapter_of, uris)))
    return {uri: title_of(twins.get(uri, uri)) for uri in uris}


def result_of(steps):
    try:
        while True:
            next(steps)
    except StopIteration as end:
        return end.value


def tally(documents, system, show_errors):
    counts, title = Counter(), titles(documents)
    for document, found in zip(documents, system(documents), strict=True):
        gold = {(m["start"], m["end"], title[m["uri"]]) for m in document["mentions"] if m["uri"]}
        counts.update(right=len(found & gold), found=len(found), gold=len(gold))
        for start, end, uri in sorted(found - gold) if show_errors else ():
            near = [m for m in document["mentions"] if m["start"] < end and start < m["end"]]
            wanted = [(m["surface"], (m["uri"] or "").rpartition("/")[2]) for m in near]
            print(document["text"][start:end], uri, wanted, file=sys.stderr)
    return counts


def scores(counts):
    return {
        "precision": round(counts["right"] / max(1, counts["found"]), 3),
        "recall": round(counts["right"] / counts["gold"], 3),
        "f1": round(2 * counts["right"] / (counts["found"] + counts["gold"]), 3),
    }


def run(options):
    counts = {}
    for path in sorted((options.data / "linking").glob("*.jsonl")):
        documents = [json.loads(line) for line in path.read_bytes().splitlines()]
        sets = [path.stem, "english"] if path.stem.endswith("-en") else [path.stem]
        for part in options.parts:
            chosen = [d for n, d in enumerate(documents) if (n % 4 == 3) == (part == "held_out")]
            for system in (built_in, exact_labels):
                found = tally(chosen, system, options.errors and system is built_in)
                parts = [part] if options.part else [part, "all"]
                for key in (f"{p} {s} {system.__name__}" for p in parts for s in sets):
                    counts[key] = counts.get(key, Counter()) + found
    return {key: scores(counts[key]) for key in sorted(counts)}
