"""Time every route of the URLconf, in a transaction that is then rolled back."""

import json
import statistics
import traceback
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from django.conf import settings
from django.core.files import File
from django.db import transaction
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart

from benchmarks.sweep import calls, forms  # noqa: F401  It adds to SCENES.
from benchmarks.sweep.building import ROLES
from benchmarks.sweep.effects import watching
from benchmarks.sweep.meter import Meter, apart, told
from benchmarks.sweep.scenes import SCENES, Stage, hashed
from citystories.accounts.models import User
from crowd.campaigns.models import Campaign
from crowd.visitors import kiosks
from tests.permissions.addresses import Caller, address_of, routes
from tests.permissions.rules import rule_for
from tests.permissions.shelves import Shelf
from tests.permissions.test_every_address import request_for

QUICK_MS, SLOW_MS = 30, 1000
NAMING = ("action", "game", "hybrid", "do")  # Their values tell a call's bodies apart.


@dataclass
class Asked:
    method: str
    route: str
    role: str
    shelf: Shelf
    note: str = ""
    query: str = ""
    body: dict = field(default_factory=dict)

    @property
    def call(self):
        return f"{self.method} {self.route}"

    @property
    def name(self):
        return f"{self.call}{self.query} {self.note}".strip()


def requests(shelf):
    bodies = {}
    for asked, some in calls.bodies(shelf.values).items():
        call, _mark, query = asked.partition("?")
        bodies[call] = query, some
    others = Campaign.objects.exclude(slug=shelf.values["<slug>"]).values_list("slug", flat=True)
    for route, methods in routes():
        values = shelf.values | shelf.values.get(route, {})
        own = replace(shelf, values={key: value for key, value in values.items() if key != route})
        for method in methods:
            if f"{method} {route}" in calls.ELSEWHERE:
                continue
            roles = rule_for(method, route).roles(shelf)
            allowed = [role for role in ROLES if role in roles]
            if method != "GET":
                call = f"{method} {route}"
                query, some = bodies.get(call, ("", [{}]))
                for body in some:
                    note = " ".join([*body, *(body[key] for key in NAMING if key in body)])
                    role = calls.SENDERS.get(call, allowed[0])
                    yield Asked(method, route, role, own, note, query and f"?{query}", body)
                continue
            # Staff see more than volunteers do, by other queries.
            for role in [role for role in allowed if role != "admin"] or allowed:
                for query in ["", *calls.QUERIES.get(route, [])]:
                    yield Asked(method, route, role, own, f"as {role}", query and f"?{query}")
            if "campaigns/<slug>" in route and route.count("<") == 1 and not is_download(route):
                for slug in others:
                    there = replace(shelf, values={"<slug>": slug})
                    yield Asked(method, route, allowed[0], there, f"in {slug}")


def is_download(route):
    return any(part in route for part in calls.DOWNLOADS)


def prepare(asked):
    """The request's address and body."""
    user = User.objects.filter(username=asked.role).first()
    stage = Stage(dict(asked.shelf.values), user, asked.body)
    body = set_up(stage) if (set_up := SCENES.get(asked.call)) else None
    if asked.method == "GET":
        sent = {} if body is None else {"query_params": body}
    elif body is not None and not asked.route.startswith("api/"):
        sent = multipart(asked.shelf.body | asked.body | body) | {"query_params": stage.query}
    elif body is None:
        shelf = replace(asked.shelf, body=asked.shelf.body | asked.body)
        sent = request_for(asked.method, asked.route, shelf)
    elif any(isinstance(value, File) for value in body.values()):
        sent = multipart(body)
    else:
        sent = {"data": json.dumps(body), "content_type": "application/json"}
    return address_of(asked.route, stage.values) + asked.query, sent


def multipart(body):
    return {"data": encode_multipart(BOUNDARY, body), "content_type": MULTIPART_CONTENT}


def ask(caller, asked):
    with transaction.atomic():
        address, sent = prepare(asked)
        with watching() as seen, Meter(outer=1).running() as meter:
            reply = caller.ask(asked.role, asked.method, address, **sent)
        found = {"status": reply.status, "writes": bool(reply.writes)}
        if 400 <= reply.status < 500:
            found["said"] = reply.text.partition("} ")[2][:150]
        elif asked.method != "GET" and seen.errors:
            found["form_errors"] = " ".join(seen.errors)[:300]
        elif asked.method != "GET" and not reply.writes:
            found["is_idle"] = asked.name not in calls.STORE_NOTHING and (
                seen.is_form_read or not is_like_a_get(caller, asked, address, reply)
            )
        transaction.set_rollback(True)
    return found | meter.figures


def is_like_a_get(caller, asked, address, reply):
    """A plain view that only reads answers both methods alike."""
    if asked.route.startswith("api/"):
        return False
    got = caller.ask(asked.role, "GET", address)
    return (got.status, got.path) == (reply.status, reply.path)


def download(caller, asked):
    """Read piece by piece, so that the memory is the site's own."""
    caller.client.cookies.load(caller.sessions[asked.role])
    address, _body = prepare(asked)
    with Meter().running() as meter:
        reply = caller.client.get(address, headers=caller.tokens[asked.role])
        size = sum(map(len, reply))
    return {"status": reply.status_code, "mb": round(size / 2**20, 1), **meter.figures}


def measure(caller, asked, repeats):
    """The first call, and the medians of the calls after it if it was slow."""
    try:
        first = ask(caller, asked)
    except Exception:  # One broken scene must not cost the whole run.
        return {"status": 412, "said": f"its scene failed. {traceback.format_exc(limit=-1)}"}
    count = 0 if first["ms"] < QUICK_MS else repeats if first["ms"] < SLOW_MS else min(repeats, 1)
    later = [ask(caller, asked) for _ in range(count)] or [first]
    middle = {key: statistics.median_low((first | one)[key] for one in later) for key in first}
    return middle | {"first_ms": first["ms"], "first_cpu_ms": first["cpu_ms"]}


@contextmanager
def media_left_as_found():
    """A rollback does not take back an upload."""
    folder = Path(settings.MEDIA_ROOT)
    before = set(folder.rglob("*"))
    try:
        yield
    finally:
        for path in sorted(set(folder.rglob("*")) - before, reverse=True):
            path.rmdir() if path.is_dir() else path.unlink()


def time_addresses(is_wanted, repeats):
    shelf = Shelf(**json.loads((settings.HOME / "shelf.json").read_text()))
    shelf.values = calls.heaviest(shelf.values)
    User.objects.filter(username__in=ROLES).update(password=hashed())
    caller = Caller({name: User.objects.get(username=name) for name in ROLES})
    caller.sessions["tablet"] = {kiosks.COOKIE: shelf.values["/kiosk/<secret>"]}
    caller.client.raise_request_exception = False
    caller.ask("invited", "GET", "/sign-in/")  # A process loads its views once.
    pages, downloads, timed, refused = {}, {}, set(), {}
    everything = [asked for asked in requests(shelf) if is_wanted(asked.name)]
    with media_left_as_found():
        # Downloads come first, while this process is small.
        for asked in sorted(everything, key=lambda asked: not is_download(asked.route)):
            if not is_download(asked.route):
                kind, figures = pages, measure(caller, asked, repeats)
            elif asked.method == "GET":
                kind, figures = downloads, apart(partial(download, caller, asked))
            else:
                continue
            if (status := figures.get("status", 500)) < 400 or status >= 500:
                kind[asked.name] = told(asked.name, figures)
                timed.add(asked.call)
            # A plain view is sent both methods, whichever it takes.
            elif status != 405:
                which = asked.name if asked.body else asked.call
                refused.setdefault(which, f"Refused with {status}: {figures.get('said')}")
    untimed = {call: why for call, why in refused.items() if call not in timed}
    return {"pages": pages, "downloads": downloads, "untimed": calls.ELSEWHERE | untimed}
