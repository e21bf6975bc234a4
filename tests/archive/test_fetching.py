"""The guarded client and `--fetch-media`, against servers that these tests start on loopback."""

import gzip
import io
import json
import socket
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from citystories.archive.fetching import FetchError, fetch, is_public
from citystories.archive.media.iiif_images import image_address
from citystories.archive.models import Item
from tests.archive.made_files import landscape, write_recording


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        self.server.host_header = self.headers["Host"]
        replies = self.server.pages.get(self.path, [(404, {}, b"")])
        status, headers, body = replies.pop(0) if len(replies) > 1 else replies[0]
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        while body is None and not self.server.over.wait(0.02):  # a trickle without end
            self.wfile.write(b".")
        self.wfile.write(body or b"")

    def log_message(self, *args):
        pass


@pytest.fixture
def serve(settings):
    """`serve({path: [(status, headers, body), …]})`; the last reply repeats."""
    servers, settings.FETCH_ALLOW = [], []

    def start(pages, allowed=True):
        server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        server.pages, server.asked, server.over = pages, [], threading.Event()
        server.url = f"http://127.0.0.1:{server.server_port}"
        server.handle_error = lambda *about: None  # the client hung up
        settings.FETCH_ALLOW += [f"127.0.0.1:{server.server_port}"] * allowed
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        servers.append(server)
        return server

    yield start
    for server in servers:
        server.over.set()
        server.shutdown()
        server.server_close()


def jpeg(seed):
    landscape(seed).save(file := io.BytesIO(), "JPEG")
    return 200, {"Content-Type": "image/jpeg"}, file.getvalue()


@pytest.mark.parametrize("host", ["127.0.0.1", "localhost", "2130706433", "[::ffff:127.0.0.1]"])
def test_the_servers_own_network_is_not_contacted(serve, host):
    inner = serve({}, allowed=False)
    with pytest.raises(FetchError, match=r"own network.*CITYSTORIES_FETCH_ALLOW"):
        fetch(f"http://{host}:{inner.server_port}/")
    assert not inner.asked


def test_nor_through_a_redirect(serve):
    inner = serve({}, allowed=False)
    outer = serve(
        {"/": [(302, {"Location": "/on"}, b"")], "/on": [(302, {"Location": inner.url}, b"")]}
    )
    with pytest.raises(FetchError, match="own network"):
        fetch(outer.url)
    assert (outer.asked, inner.asked) == (["/", "/on"], [])


def test_the_address_that_was_checked_is_the_one_connected_to(serve, settings, monkeypatch):
    server, names, resolve = serve({"/?a=b+c": [(200, {}, b"here")]}), [], socket.getaddrinfo

    def on_loopback(name, *args, **options):
        names.append(name)
        return resolve("127.0.0.1", *args, **options)

    monkeypatch.setattr(socket, "getaddrinfo", on_loopback)
    settings.FETCH_ALLOW = ["archive.test"]
    host = f"archive.test:{server.server_port}"
    assert fetch(f"http://{host}/", params={"a": "b c"}).content == b"here"
    assert (names.count("archive.test"), server.host_header) == (1, host)


def test_private_addresses_are_told_from_public_ones_in_any_spelling():
    private = ["10.0.0.1", "100.64.0.1", "0.0.0.0", "fd00::1", "64:ff9b::a00:1", "2002:a00:1::"]
    assert not any(map(is_public, private))
    assert all(map(is_public, ["11.0.0.1", "64:ff9b::b00:1", "2a00::1"]))


@pytest.mark.parametrize("url", ["file:///a.jpg", "a.jpg", "http://", "http://a:b"])
def test_only_web_addresses_are_fetched(url):
    with pytest.raises(FetchError, match="not a web address"):
        fetch(url)


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ((200, {"Content-Length": str(1 << 40)}, b""), "limit of 1 MB"),
        ((200, {"Content-Encoding": "gzip"}, gzip.compress(bytes(2 << 20))), "limit of 1 MB"),
        ((200, {}, None), "too long"),
        ((302, {"Location": "/"}, b""), "without end"),
        ((302, {"Location": "file:///a.jpg"}, b""), "not a web address"),
    ],
    ids=["announced", "packed", "trickle", "loop", "scheme"],
)
def test_a_reply_has_limits(serve, reply, cause):
    with pytest.raises(FetchError, match=cause):
        fetch(serve({"/": [reply]}).url, max_bytes=1 << 20, seconds=0.5)


def test_a_fetched_recording_is_known_by_its_type(serve, imported, sheet, tmp_path):
    song = write_recording(tmp_path / "a.wav", None, "pcm_s16le").read_bytes()
    server = serve({"/1": [(200, {"Content-Type": "audio/x-wav"}, song)]})
    imported(sheet("id,media url", f"1,{server.url}/1"), "--fetch-media")
    assert Item.objects.get(kind="audio").cover.content_type == "audio/mp4"


def test_files_are_fetched_only_when_asked_for_and_only_once(serve, imported, sheet):
    info = {"type": "ImageService3", "profile": "level1", "width": 6400, "height": 4800}
    inner = serve({}, allowed=False)
    server = serve(
        {
            "/get?id=1": [(503, {"Retry-After": "0"}, b""), jpeg(1)],
            "/iiif/b/info.json": [(200, {}, json.dumps(info).encode())],
            "/iiif/b/full/1600,/0/default.jpg": [jpeg(2)],
        }
    )
    urls = [f"{server.url}/{end}" for end in ("get?id=1", "iiif/b/info.json", "lost.jpg")]
    rows = [f"{n},View,{url}" for n, url in enumerate([*urls, f"{inner.url}/a.jpg"])]
    table = sheet("id,title,image url", *rows)
    assert "which was not fetched: 4." in " ".join(imported(table)["notes"])
    assert imported(table, "--fetch-media", "--dry-run")["pictures"] == 4
    assert not server.asked

    report = imported(table, "--fetch-media")
    pictured = Item.objects.filter(cover__width=320).order_by("identifier")
    assert [item.cover.name for item in pictured] == ["get.jpg", "b.jpg"]
    lost, refused = (problem["message"] for problem in report["problems"])
    assert "row 4" in lost and "404 Not Found" in lost
    assert "own network" in refused and not inner.asked
    server.asked.clear()
    assert imported(table, "--fetch-media")["unchanged"] == 4
    assert server.asked == ["/lost.jpg"]


@pytest.mark.parametrize(
    ("info", "size"),
    [
        ({"profile": ["http://iiif.io/api/image/2/level2.json", {"maxWidth": 800}]}, "800,"),
        (
            {"profile": ["http://iiif.io/api/image/2/level1.json"], "width": 900, "height": 9},
            "full",
        ),
        ({"type": "ImageService3", "profile": "level2", "maxArea": 120_000}, "400,"),
        ({"type": "ImageService3", "profile": "level0"}, "max"),
        (
            {
                "type": "ImageService3",
                "profile": "level0",
                "sizes": [{"width": 500, "height": 375}, {"width": 2000, "height": 1500}],
            },
            "2000,1500",
        ),
    ],
)
def test_an_image_service_is_asked_only_for_what_it_offers(info, size):
    address = image_address("b", {"width": 4000, "height": 3000} | info)
    assert address == f"b/full/{size}/0/default.jpg"
