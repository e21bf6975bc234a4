"""PDF and plain text: the copy that is served, and its first page as a poster."""

import mmap
import re
import textwrap
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import IO

import pypdfium2
from django.utils.translation import gettext as _
from PIL import Image

from citystories.archive.media.pictures import DAMAGED, WEB_SIDE, PictureError

MAX_TEXT_BYTES = 16 << 20
PAGE_LINES, LINE_LETTERS = 24, 50

_pdfium = threading.Lock()  # the library is not safe in threads
_JPEG_NOTES = re.compile(rb"\xff\xe1(..)(?:Exif\0\0|http://ns\.adobe\.com/xap/1\.0/\0)", re.DOTALL)
_PAGE = b"""%%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 420 560]/Contents 4 0 R/Resources
<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Times-Roman/Encoding/WinAnsiEncoding>>>>>>>> endobj
4 0 obj <</Length %d>> stream
%s
endstream endobj
trailer <</Root 1 0 R>>"""


def first_page(pdf: IO[bytes] | bytes) -> Image.Image:
    with _opened(pdf) as document, closing(document[0]) as page:
        bitmap = page.render(scale=WEB_SIDE / max(1, *page.get_size()))
        with closing(bitmap):
            return bitmap.to_pil().convert("RGB")


def write_pages(pdf: IO[bytes], copy: IO[bytes]) -> None:
    """The pages alone: without the document's metadata, and the EXIF of its photographs."""
    with _opened(pdf) as document, closing(pypdfium2.PdfDocument.new()) as pages:
        pages.import_pages(document)
        pages.save(copy)
    copy.flush()
    with mmap.mmap(copy.fileno(), 0) as content:
        spans = [
            (m.end(1), m.start(1) + int.from_bytes(m[1])) for m in _JPEG_NOTES.finditer(content)
        ]
        for start, end in spans:  # Blanked in place, since a PDF finds its parts by their offsets.
            content[start:end] = bytes(len(content[start:end]))


def read_text(file: IO[bytes]) -> str:
    from charset_normalizer import from_bytes

    content = file.read(MAX_TEXT_BYTES + 1)
    if len(content) > MAX_TEXT_BYTES:
        raise PictureError(
            _("is longer than the limit of %(limit)d MB for a text. Split it up.")
            % {"limit": MAX_TEXT_BYTES >> 20}
        )
    found = from_bytes(content, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1).best()
    text = str(found or "")
    if "\0" in text or not text.strip():
        raise PictureError(_("holds no plain text. Save it as UTF-8 text."))
    return text


def text_page(text: str) -> Image.Image:
    """Set through a PDF, whose built-in type has the accents that Pillow's lacks."""
    paragraphs = text.strip()[: PAGE_LINES * LINE_LETTERS].splitlines()
    lines = [line for p in paragraphs for line in textwrap.wrap(p, LINE_LETTERS) or [""]]
    shown = "".join(f"<{line.encode('cp1252', 'replace').hex()}>'" for line in lines[:PAGE_LINES])
    content = f"1 .99 .97 rg 0 0 420 560 re f .16 .13 .11 rg BT/F 15 Tf 20 TL 44 524 Td{shown} ET"
    return first_page(_PAGE % (len(content), content.encode()))


@contextmanager
def _opened(pdf: IO[bytes] | bytes) -> Iterator[pypdfium2.PdfDocument]:
    try:
        with _pdfium, closing(pypdfium2.PdfDocument(pdf)) as document:
            yield document
    except pypdfium2.PdfiumError as error:
        if error.err_code == pypdfium2.raw.FPDF_ERR_PASSWORD:
            raise PictureError(_("needs a password. Save it without one.")) from None
        raise PictureError(DAMAGED % {"why": _("not a whole PDF")}) from None
