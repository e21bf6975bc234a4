"""HTTPS behind a proxy, and the content security policy."""

import pytest

from tests.running_site import Site

POLICY = "Content-Security-Policy"
BEHIND_PROXY = """
from django.core.management import call_command
from django.test import Client

call_command("check", deploy=True, fail_level="WARNING")
plain = Client(headers={"Host": "localhost"})
assert plain.get("/sign-in/")["Location"] == "https://stories.example/sign-in/"
assert "Location" not in plain.get("/healthz")
proxied = plain.get("/healthz", headers={"X-Forwarded-Proto": "https"})
assert "max-age" in proxied["Strict-Transport-Security"]
"""


def test_the_deployment_check_is_clean_behind_an_https_proxy(tmp_path):
    site = Site(tmp_path, "", CITYSTORIES_URL="https://stories.example")
    assert "no issues" in site.command("shell", "-c", BEHIND_PROXY)


@pytest.mark.parametrize("page", ["/", "/api/v1/", "/nothing-here/"])
def test_pages_run_only_the_sites_own_scripts(client, db, page):
    policy = dict(part.split(" ", 1) for part in client.get(page)[POLICY].split("; "))
    assert policy["default-src"] == "'self'"
    assert not [name for name in policy if name.startswith("script")]
    assert policy["frame-ancestors"] == policy["base-uri"] == "'none'"


@pytest.mark.parametrize(
    ("tiles", "hosts"),
    [
        ("https://tiles.example:8443/{z}/{x}/{y}.png?key=1", ["https://tiles.example:8443"]),
        ("https://{s}.tiles.example/{z}/{x}/{y}.png", ["https://*.tiles.example"]),
        ("https://map{s}.tiles.example/{z}/{x}/{y}.png", ["https://*.tiles.example"]),
        ("/tiles/{z}/{x}/{y}.png", []),
        ("", []),
    ],
)
def test_the_tile_host_is_the_only_foreign_one(client, db, settings, tiles, hosts):
    settings.TILE_URL = tiles
    assert [word.rstrip(";") for word in client.get("/")[POLICY].split() if "." in word] == hosts
