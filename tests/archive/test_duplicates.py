import shutil

import numpy as np
from django.urls import reverse
from PIL import Image, ImageEnhance

from citystories.archive.media.fingerprints import earliest_lookalikes
from citystories.archive.models import Item
from tests.archive.made_files import landscape


def test_copies_and_retouched_copies_are_pointed_out(imported, tmp_path, api, client, archivist):
    (folder := tmp_path / "scans").mkdir()
    for number in range(8):
        landscape(number).save(folder / f"{number}.jpg")
    for name, colour in (("blank", "white"), ("dark", "black")):
        Image.new("RGB", (40, 30), colour).save(folder / f"{name}.png")
    shutil.copy(folder / "1.jpg", folder / "same.jpg")
    faded = ImageEnhance.Contrast(landscape(2, (150, 112)).convert("L")).enhance(0.6)
    faded.save(folder / "small.jpg", quality=40)
    assert imported(folder)["duplicates"] == 2

    def listed():
        found = api(archivist).get("/api/v1/collections/town/duplicates/").json()["results"]
        return [(d["identifier"], d["other_identifier"], d["is_same_file"]) for d in found]

    assert listed() == [("same", "1", True), ("small", "2", False)]
    client.force_login(archivist)
    assert "small.jpg" in client.get(reverse("archive:duplicates", args=["town"])).text
    Item.objects.filter(identifier="1").update(status="binned")
    assert listed() == [("small", "2", False)]


def test_the_index_finds_any_pair_within_seven_bits_that_two_items_have():
    random = np.random.default_rng(0)
    bits = random.integers(0, 2, (3000, 256), np.uint8)
    for twin in range(2000, 3000):
        bits[twin] = bits[twin - 2000]
        bits[twin, random.choice(64, 7, replace=False)] ^= 1
    prints = [np.packbits(row).tobytes().hex() for row in bits]
    *_partial, firsts = earliest_lookalikes(prints, [*range(2999), 999])
    assert firsts.tolist() == [-1] * 2000 + list(range(999)) + [-1]
