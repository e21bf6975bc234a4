"""Every URL, with every method, as every role."""

import json
import re
from urllib.parse import urlencode

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart

from tests.permissions.addresses import address_of, routes
from tests.permissions.rules import ADMITTED, CURATORS, EVERYONE, rule_for
from tests.permissions.shelves import MARKER, UNSHOWN

# Routes that may name a collection or a campaign in their query.
QUERIES = [
    ("leaderboard/?campaign=<slug>", ["GET"]),
    ("api/v1/leaderboard/?campaign=<slug>", ["GET"]),
    ("api/v1/items/?collection=<slug>", ["GET"]),
    ("studio/new/?collection=<slug>", ["GET", "POST"]),
]
# Where the usual body would be answered with a 404, whoever sent it.
BODIES = {"studio/campaigns/<slug>/status/": {"action": "pause"}}
TAKES_A_FILE = ("/names/", "/gifts/", "/import/", "/files/", "/chunks/")


def request_for(method, route, shelf):
    if method == "GET":
        return {} if "?" in route else {"query_params": {"q": "plate"}}
    body = shelf.body | BODIES.get(route, {})
    if route.startswith("api/") and route.endswith(TAKES_A_FILE):
        body["file"] = SimpleUploadedFile("names.csv", b"name\nMill")
        return {"data": encode_multipart(BOUNDARY, body), "content_type": MULTIPART_CONTENT}
    if route.startswith("api/"):
        return {"data": json.dumps(body), "content_type": "application/json"}
    return {"data": urlencode(body, True), "content_type": "application/x-www-form-urlencoded"}


def is_refused(reply, rule):
    to_sign_in = reply.status == 302 and reply.path.startswith("/sign-in/")
    in_words = bool(rule.refusal) and rule.refusal in reply.text
    return reply.status in (401, 403, 404) or to_sign_in or in_words


def faults_at(caller, method, route, shelf):
    rule, address = rule_for(method, route), address_of(route, shelf.values)
    request, allowed = request_for(method, route, shelf), rule.roles(shelf)
    for role in sorted(EVERYONE, key=lambda role: (role in allowed, role)):
        reply = caller.ask(role, method, address, follow=role not in allowed, **request)
        if reply.status == 405 and not route.startswith("api/"):
            continue  # A page that takes only the other method.
        if role in allowed:
            if is_refused(reply, rule):
                yield f"{role} is refused ({reply.status})"
        elif not is_refused(reply, rule):
            yield f"{role} is let in ({reply.status})"
        elif reply.writes:
            yield f"{role} is refused, but ran {reply.writes}"
        holds_secret = rule.by_secret and shelf.is_private and role in allowed
        if MARKER in reply.text.lower() and not (role in ADMITTED or holds_secret):
            yield f"{role} reads the private campaign's texts"
        if UNSHOWN in reply.text.lower() and role not in CURATORS:
            yield f"{role} reads the private catalogue"
    if rule.by_secret:
        wrong = address_of(re.sub("<(code|secret|token)>", "wrong", route), shelf.values)
        reply = caller.ask("volunteer", method, wrong, **request)
        if not is_refused(reply, rule) or reply.writes or MARKER in reply.text:
            yield f"a wrong secret is let in ({reply.status})"


def test_every_address_has_a_rule():
    asked = [(method, route) for route, methods in routes() for method in methods]
    assert len(asked) > 300
    assert [pair for pair in asked if rule_for(*pair) is None] == []


def test_every_address_admits_those_whom_its_rule_names_and_tells_no_other(shelves, caller):
    faults = [
        f"{method} {route} ({'private' if shelf.is_private else 'public'}): {fault}"
        for route, methods in [*routes(), *QUERIES]
        for method in methods
        if rule_for(method, route)
        for shelf in (shelves if "<" in route else shelves[:1])
        for fault in faults_at(caller, method, route, shelf)
    ]
    assert not faults, "\n".join(faults)


def test_the_walk_sees_the_markers_and_the_writes_that_it_looks_for(shelves, caller):
    item = address_of("items/<pk>/", shelves[0].values)
    assert MARKER in caller.ask("invited", "GET", "/campaigns/vault/").text
    assert UNSHOWN in caller.ask("archivist", "GET", item).text
    assert MARKER in caller.ask("archivist", "GET", "/search/?q=plate").text
    assert caller.ask("archivist", "POST", "/api/v1/campaigns/vault/pause/").writes
