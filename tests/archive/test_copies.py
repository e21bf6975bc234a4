from django.core.files.storage import default_storage
from PIL import Image

from citystories.archive.models import Media


def test_copies_of_one_picture_in_a_row_are_stored_without_a_clash(tmp_path, imported):
    """They get one name in storage, and are brought in by several threads at once."""
    Image.new("RGB", (40, 30), "tan").save(tmp_path / "0-0.jpg")
    rows = [[f"{row}-{copy}.jpg" for copy in range(4)] for row in range(60)]
    content = (tmp_path / "0-0.jpg").read_bytes()
    for name in (name for row in rows for name in row):
        (tmp_path / name).write_bytes(content)
    table = tmp_path / "copies.csv"
    table.write_text("id,file\n" + "".join(f"r{n},{';'.join(r)}\n" for n, r in enumerate(rows)))
    assert imported(table, "--media", tmp_path)["created"] == 60
    for media in Media.objects.all():
        with default_storage.open(media.web) as file:
            Image.open(file).load()
