"""SELECT queries over many terms, whose result is either whole or an error."""

import json
from collections.abc import Generator, Sequence
from http.client import HTTPException
from urllib.error import HTTPError

from django.conf import settings
from django.utils.translation import gettext as _

from citystories.knowledge.dbpedia import manners

GAP = 0.02  # seconds between requests: half of what the public endpoint allows
Row = dict[str, dict[str, str]]


def literal(text: str, language: str) -> str:
    return f"{json.dumps(text, ensure_ascii=False)}@{language}"


def select(
    query: str, terms: Sequence[str], *, batch: int, at_least: bool = False
) -> Generator[None, None, list[Row]]:
    """Run the query with `terms` in place of TERMS, in batches, yielding after each request.

    A batch whose result was cut short is asked again in halves. With `at_least`, a single term's
    short result is taken as it is, which suits a count.
    """
    rows: list[Row] = []
    waiting = [terms[start : start + batch] for start in range(0, len(terms), batch)]
    while waiting:
        asked = waiting.pop()
        found, is_whole = _ask(query.replace("TERMS", " ".join(asked)))
        if is_whole or (at_least and len(asked) == 1):
            rows += found
        elif len(asked) == 1:
            raise manners.Unavailable(settings.SPARQL_ENDPOINT, _("it sent only part of a result."))
        else:
            waiting += [asked[: len(asked) // 2], asked[len(asked) // 2 :]]
        yield
    return rows


def _ask(query: str) -> tuple[list[Row], bool]:
    from SPARQLWrapper import JSON, POST, SPARQLWrapper
    from SPARQLWrapper.SPARQLExceptions import SPARQLWrapperException

    address = settings.SPARQL_ENDPOINT
    manners.wait_for_turn(address, gap=GAP)
    client = SPARQLWrapper(address, agent=manners.AGENT, returnFormat=JSON)
    client.setMethod(POST)
    client.setOnlyConneg(True)
    client.setTimeout(max(1, settings.LOOK_UP_TIMEOUT))
    # Virtuoso then gives up before we do, and says so: a smaller batch may yet succeed.
    client.addParameter("timeout", str(settings.LOOK_UP_TIMEOUT * 700))
    client.setQuery(query)
    try:
        with client.query().response as response:
            body = response.read()
    except HTTPError as error:
        raise manners.refusal(address, error.code, error.headers["Retry-After"]) from error
    except SPARQLWrapperException as error:
        raise manners.refusal(address, getattr(error.__context__, "code", 500), None) from error
    except (OSError, HTTPException, ValueError) as error:
        raise manners.silence(address, error) from error
    try:
        rows = json.loads(body)["results"]["bindings"]
    except (ValueError, KeyError, TypeError) as error:
        raise manners.nonsense(address) from error
    timed_out = response.status == 206 or response.headers["X-SQL-State"] == "S1TAT"
    cap = response.headers["X-SPARQL-MaxRows"] or ""
    return rows, not timed_out and not (cap.isdecimal() and len(rows) >= int(cap))
