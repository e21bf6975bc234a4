import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import pytest

DC = 'xmlns:dc="http://purl.org/dc/elements/1.1/"'


class Repository:
    """OAI-PMH in pages of two, and an empty last one. `mishaps` replace its next replies."""

    def __init__(self):
        self.today = "2024-01-10"
        self.records = {f"oai:{n}": ("2024-01-01", f"Plate {n}") for n in range(5)}
        self.asked, self.mishaps = [], []

    def reply(self, asked):
        if asked["verb"] == "Identify":
            about = "<repositoryName>Town archive</repositoryName><granularity>YYYY-MM-DD"
            return self.wrapped(f"<Identify>{about}</granularity></Identify>")
        self.asked.append(asked)
        if self.mishaps and (mishap := self.mishaps.pop(0)):
            return mishap
        if asked.get("metadataPrefix", "oai_dc") != "oai_dc":
            return self.error("cannotDisseminateFormat")
        since, start = asked.get("resumptionToken", f"{asked.get('from', '')}+/0").split("+/")
        start = int(start)
        changed = [(key, *rest) for key, rest in self.records.items() if rest[0] >= since]
        if not changed:
            return self.error("noRecordsMatch")
        page = "".join(self.record(*record) for record in changed[start : start + 2])
        token = f"{since}+/{start + 2}" if page else ""
        end = f'<resumptionToken completeListSize="{len(changed)}">{token}</resumptionToken>'
        return self.wrapped(f"<ListRecords>{page}{end}</ListRecords>")

    def record(self, identifier, stamp, title):
        header = f"<identifier>{identifier}</identifier><datestamp>{stamp}</datestamp></header>"
        if title is None:
            return f'<record><header status="deleted">{header}</record>'
        about = f"<dc {DC}><dc:title>{title}</dc:title></dc>"
        return f"<record><header>{header}<metadata>{about}</metadata></record>"

    def error(self, code):
        return self.wrapped(f'<error code="{code}"/>')

    def wrapped(self, content):
        head = '<OAI-PMH xmlns="http://www.openarchives.org/OAI/2.0/">'
        return (
            200,
            {},
            f"{head}<responseDate>{self.today}T12:00:00Z</responseDate>{content}</OAI-PMH>",
        )


@pytest.fixture
def repository(settings, db):
    made = Repository()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            address = urlsplit(self.path)
            status, headers, body = 200, {}, "<!doctype html><p>Welcome"
            if address.path == "/oai":
                status, headers, body = made.reply(dict(parse_qsl(address.query)))
            self.send_response(status)
            for header in headers.items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(body.encode())

        def log_message(self, *args):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        made.url = f"http://127.0.0.1:{server.server_port}/oai"
        settings.FETCH_ALLOW = [f"127.0.0.1:{server.server_port}"]
        yield made
        server.shutdown()
