"""The database's own full-text engine: FTS5 on SQLite, a tsvector on PostgreSQL.

Both are given words that are already folded, so both find the same items.
"""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from contextlib import ExitStack
from typing import Literal, NamedTuple

import numpy as np
from django.db import connection, transaction
from numpy.typing import NDArray

Column = Literal["title", "crowd", ""]
MAX_POSITIONS = 255  # of one word in a tsvector


class Text(NamedTuple):
    item: int
    title: list[str]
    crowd: list[str]
    body: list[str]


class Phrase(NamedTuple):
    """Words that follow each other. If `is_open`, the last may go on."""

    words: tuple[str, ...]
    is_open: bool = False


class Match(NamedTuple):
    """A phrase of each group in `wanted`, none of `unwanted`, and each of `also` in `column`."""

    wanted: Sequence[Sequence[Phrase]]
    unwanted: Sequence[Phrase] = ()
    column: Column = ""
    also: Sequence[Sequence[Phrase]] = ()


class Fts5:
    schema = [
        "CREATE VIRTUAL TABLE IF NOT EXISTS explore_words"
        " USING fts5(title, crowd, body, tokenize = 'ascii')"
    ]
    delete = "DELETE FROM explore_words WHERE rowid = %s"
    insert = "INSERT INTO explore_words (rowid, title, crowd, body) VALUES (%s, %s, %s, %s)"
    ids = "SELECT group_concat(rowid) FROM explore_words WHERE explore_words MATCH %s"
    ranks = (
        "SELECT rowid, -bm25(explore_words, 4, 2, 1) FROM explore_words"
        " WHERE explore_words MATCH %s"
    )
    words = (
        "SELECT title || ' ' || crowd || ' ' || body FROM explore_words"
        " WHERE rowid IN (SELECT value FROM json_each(%s))"
    )
    only_in = (
        "SELECT word.value FROM json_each(%s) AS word WHERE NOT EXISTS (SELECT 1 FROM explore_words"
        " WHERE explore_words MATCH '\"' || word.value || '\"'"
        " AND +explore_words.rowid NOT IN (SELECT value FROM json_each(%s)))"
    )

    def row(self, text: Text) -> tuple[int | str, ...]:
        return text.item, *map(" ".join, (text.title, text.crowd, text.body))

    def expression(self, match: Match) -> str:
        groups = [self._any(group) for group in match.wanted]
        groups += [f"{match.column}:{self._any(group)}" for group in match.also]
        wanted = " AND ".join(groups)
        return f"({wanted}) NOT {self._any(match.unwanted)}" if match.unwanted else wanted

    def _any(self, phrases: Iterable[Phrase]) -> str:
        return "({})".format(
            " OR ".join(f'"{" ".join(p.words)}"{"*" * p.is_open}' for p in phrases)
        )


class TsVector:
    schema = [
        "CREATE TABLE IF NOT EXISTS explore_words (item bigint PRIMARY KEY, words tsvector)",
        # Every search reads through the list of recent changes, so it is kept short.
        "CREATE INDEX IF NOT EXISTS explore_words_gin ON explore_words USING gin (words)"
        " WITH (gin_pending_list_limit = 256)",
    ]
    delete = "DELETE FROM explore_words WHERE item = %s"
    insert = "INSERT INTO explore_words (item, words) VALUES (%s, %s::tsvector)"
    ids = "SELECT string_agg(item::text, ',') FROM explore_words WHERE words @@ %s::tsquery"
    ranks = (
        "SELECT item, ts_rank(words, asked, 1)"
        " FROM explore_words, CAST(%s AS tsquery) AS asked WHERE words @@ asked"
    )
    _items = "SELECT json_array_elements_text(%s::json)::bigint"
    words = (
        "SELECT array_to_string(tsvector_to_array(words), ' ') FROM explore_words"
        f" WHERE item IN ({_items})"
    )
    only_in = (
        "SELECT word FROM json_array_elements_text(%s::json) AS word WHERE (SELECT 1 FROM"
        f" explore_words WHERE words @@ quote_literal(word)::tsquery AND item NOT IN ({_items})"
        " LIMIT 1) IS NULL"
    )

    def row(self, text: Text) -> tuple[int | str, ...]:
        """A title's words and the crowd's go in twice, once as `_title_word`: the index knows no
        weights, so asking by weight would read every row that has the word anywhere."""
        places, start = defaultdict(list), 1
        for column, weight in (("title", "A"), ("crowd", "B"), ("body", "C")):
            for position, word in enumerate(words := getattr(text, column), start):
                places[word].append(f"{position}{weight}")
                if column != "body":
                    places[f"_{column}_{word}"].append(str(position))
            start += len(words) + 1
        lexemes = (f"'{word}':{','.join(at[:MAX_POSITIONS])}" for word, at in places.items())
        return text.item, " ".join(lexemes)

    def expression(self, match: Match) -> str:
        groups = [self._any(group) for group in match.wanted]
        groups += [self._any(group, f"_{match.column}_") for group in match.also]
        return " & ".join(groups + ([f"!{self._any(match.unwanted)}"] if match.unwanted else []))

    def _any(self, phrases: Iterable[Phrase], prefix: str = "") -> str:
        written = (
            " <-> ".join(f"'{prefix}{word}'" for word in words) + ":*" * is_open
            for words, is_open in phrases
        )
        return f"({' | '.join(written)})"


def engine(vendor: str = "") -> Fts5 | TsVector:
    return Fts5() if (vendor or connection.vendor) == "sqlite" else TsVector()


def replace(item_ids: Iterable[int], rows: list[tuple[int | str, ...]]) -> None:
    with connection.cursor() as cursor:
        cursor.executemany(engine().delete, [(pk,) for pk in item_ids])
        cursor.executemany(engine().insert, rows)


def words_of(item_ids: list[int]) -> set[str]:
    with connection.cursor() as cursor:
        cursor.execute(engine().words, [json.dumps(item_ids)])
        return {word for (text,) in cursor.fetchall() for word in text.split()}


def only_in(item_ids: list[int], *, words: list[str]) -> list[str]:
    """Those of the words that no other item has."""
    if not words:
        return []
    with ExitStack() as stack, connection.cursor() as cursor:
        if connection.vendor == "postgresql":  # It would read all items for each word.
            stack.enter_context(transaction.atomic())
            cursor.execute("SET LOCAL enable_seqscan = off; SET LOCAL jit = off")
        cursor.execute(engine().only_in, [json.dumps(words), json.dumps(item_ids)])
        return [word for (word,) in cursor.fetchall()]


def matching(match: Match) -> NDArray[np.int64]:
    """Sorted item ids. They come as one text, which is ten times quicker than as rows."""
    with connection.cursor() as cursor:
        cursor.execute(engine().ids, [engine().expression(match)])
        ids = np.fromstring(cursor.fetchone()[0] or "", dtype=np.int64, sep=",")
    ids.sort(kind="stable")  # They mostly are already.
    return ids


def ranks(match: Match) -> dict[int, float]:
    with connection.cursor() as cursor:
        cursor.execute(engine().ranks, [engine().expression(match)])
        return dict(cursor.fetchall())
