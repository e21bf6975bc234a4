"""A SPARQL server (Oxigraph over graph.ttl) and a scripted Spotlight, on loopback."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qs

import pyoxigraph
import pytest

from citystories.archive.models import Item
from citystories.knowledge.choices import set_linking
from citystories.knowledge.dbpedia import sparql
from citystories.knowledge.linkers import spotlight


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        form = parse_qs(self.rfile.read(int(self.headers["Content-Length"])).decode())
        self.server.asked.append((form.get("query") or form["text"])[0])
        if self.server.faults:
            status, headers, body = self.server.faults.pop(0)
            if status is None:  # It never answers.
                self.server.closing.wait()
                return
        elif "text" in form:
            status, headers, body = 200, {}, json.dumps(self.server.annotation)
        else:
            status, headers, body = self.select(form["query"][0])
        with suppress(ConnectionError):
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body.encode())

    def select(self, query):
        solutions = self.server.store.query(query)
        result = json.loads(solutions.serialize(format=pyoxigraph.QueryResultsFormat.JSON))
        rows, (limit, status, headers) = result["results"]["bindings"], self.server.cut
        if len(rows) <= limit:
            return 200, {}, json.dumps(result)
        del rows[limit:]
        self.server.cuts += 1
        return status, headers, json.dumps(result)

    def log_message(self, *arguments):
        pass


@pytest.fixture
def dbpedia(db, settings, monkeypatch):
    """Set `faults` (next replies), `cut` (rows, status, headers) or Spotlight's `annotation`."""
    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    server.store, server.closing = pyoxigraph.Store(), threading.Event()
    server.store.load(path=Path(__file__).with_name("graph.ttl"))
    server.asked, server.faults, server.annotation = [], [], {}
    server.cut, server.cuts = (10_000, 200, {}), 0
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    settings.SPARQL_ENDPOINT = f"http://127.0.0.1:{server.server_port}/sparql"
    settings.SPOTLIGHT_URL = f"http://127.0.0.1:{server.server_port}/{{language}}/annotate"
    settings.GAZETTEER = "15000"
    monkeypatch.setattr(sparql, "GAP", 0)
    monkeypatch.setattr(spotlight, "GAP", 0)
    yield server
    server.closing.set()
    server.shutdown()
    server.server_close()


@pytest.fixture
def linked(dbpedia, make_collection, run_jobs):
    """`linked("A title", {"title": "Another", "year_to": 1910})` gives the linked items."""

    def make(*items, slug="town", visibility="public", look_up=True, **choices):
        collection = make_collection(items=len(items), slug=slug, visibility=visibility)
        for item, fields in zip(collection.items.order_by("pk"), items, strict=True):
            fields = fields if isinstance(fields, dict) else {"title": fields}
            Item.objects.filter(pk=item.pk).update(**fields)
        set_linking(collection=collection, by=None, look_up=look_up, **choices)
        run_jobs()
        return list(collection.items.order_by("pk"))

    return make


def links(item):
    mentions = item.mentions.order_by("pk")
    return [(mention.text, mention.entity.label) for mention in mentions]
