"""Fetch the files that records point to, once staff have asked for it."""

import json
import mimetypes
import time
from collections import Counter
from typing import IO
from urllib.parse import unquote

from django.utils.translation import gettext as _

from citystories.archive.fetching import FetchError, Reply, download
from citystories.archive.importing.files import MAX_FILE_BYTES, MAX_NAME_LENGTH
from citystories.archive.media.iiif_images import image_address
from citystories.archive.media.kinds import SUFFIXES, suffix_of

MAX_SECONDS = 1800
PAUSES = (1, 4)  # seconds before the second and the third try
MAX_PAUSE = 60
GIVE_UP_AFTER = 8  # files in a row, so that a dead server does not cost minutes for every row
MAX_INFO_BYTES = 1 << 20


class Fetcher:
    def __init__(self) -> None:
        self.failures: Counter[str] = Counter()

    def fetch(self, url: str, file: IO[bytes]) -> str:
        """Put a file, or the picture of an IIIF service, into `file`. Gives a name for it."""
        reply = self._download(url, file)
        address = url.partition("?")[0]
        if (start := file.read(MAX_INFO_BYTES)).lstrip().startswith(b"{"):
            address = reply.url.partition("?")[0].removesuffix("/info.json").rstrip("/")
            try:
                picture = image_address(address, json.loads(start))
            except (ValueError, LookupError, TypeError, ArithmeticError, RecursionError):
                raise FetchError(_("It is neither a file nor an IIIF image service.")) from None
            reply = self._download(picture, file)
        name = unquote(address.rstrip("/").rpartition("/")[2]).replace("\0", "")
        if suffix_of(name) not in SUFFIXES:
            sent = reply.headers.get("Content-Type", "").partition(";")[0]
            name += mimetypes.guess_extension(sent) or ""
        return name[-MAX_NAME_LENGTH:]

    def _download(self, url: str, file: IO[bytes]) -> Reply:
        host, pauses = "/".join(url.split("/")[:3]), list(PAUSES)
        if self.failures[host] >= GIVE_UP_AFTER:
            raise FetchError(_("Its server keeps failing. Import again later to fetch the rest."))
        while True:
            file.seek(0)
            file.truncate()
            try:
                reply = download(url, file, max_bytes=MAX_FILE_BYTES, seconds=MAX_SECONDS)
            except FetchError as error:
                if not (error.transient and pauses):
                    self.failures[host] += error.transient
                    raise
                pause = pauses.pop(0)
                time.sleep(
                    pause if error.retry_after is None else min(error.retry_after, MAX_PAUSE)
                )
            else:
                self.failures[host] = 0
                file.seek(0)
                return reply
