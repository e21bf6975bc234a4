import io
import json
import zlib

import pytest
from django.core.management import call_command
from PIL import Image


@pytest.fixture
def scans(tmp_path):
    """`scans("a.jpg", "box/b.tif")` draws a different picture for each name; gives their folder."""

    def draw(*names, version=0):
        for name in names:
            path = tmp_path / "scans" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            colour = tuple(zlib.crc32(f"{name} {version}".encode()).to_bytes(4)[:3])
            Image.new("RGB", (40, 30), colour).save(path)
        return tmp_path / "scans"

    return draw


@pytest.fixture
def sheet(tmp_path):
    def write(*lines):
        path = tmp_path / "photos.csv"
        path.write_text("\n".join(lines) + "\n", encoding="utf-8")
        return path

    return write


@pytest.fixture
def imported(db):
    """Run the `import` command, and give its JSON report."""

    def run(source, *flags, collection="town"):
        out = io.StringIO()
        words = [str(word) for word in (source, *flags)]
        call_command("import", *words, "--collection", collection, "--json", stdout=out)
        return json.loads(out.getvalue())

    return run
