"""How a web process and the model process talk: one signed line each way, over TCP.

The signature is made with the site's secret key, which itself never travels.
"""

import base64
from io import BufferedIOBase
from pathlib import Path
from typing import Any

import numpy as np
from django.conf import settings
from django.core import signing
from numpy.typing import NDArray

MAX_LINE_BYTES = 16 << 20
SECONDS_VALID = 300


def address_file() -> Path:
    """Where a model process on this machine notes the free port that it took."""
    return Path(settings.HOME, "model-address")


def split(address: str) -> tuple[str, int]:
    host, _colon, port = address.strip().rpartition(":")
    return host.strip("[]"), int(port)


def write(stream: BufferedIOBase, kind: str, message: dict[str, Any]) -> None:
    stream.write(signing.dumps(message, salt=f"explore.{kind}").encode() + b"\n")
    stream.flush()


def read(stream: BufferedIOBase, kind: str) -> dict[str, Any]:
    """Raises `BadSignature`, also when the other side hung up."""
    line = stream.readline(MAX_LINE_BYTES).decode(errors="replace").strip()
    return dict(signing.loads(line, salt=f"explore.{kind}", max_age=SECONDS_VALID))


def pack(ids: NDArray[np.int64]) -> str:
    """One bit for each id up to the highest."""
    bits = np.zeros(ids.max(initial=0) + 1, bool)
    bits[ids] = True
    return base64.b64encode(np.packbits(bits).tobytes()).decode()


def unpack(packed: str) -> NDArray[np.int64]:
    return np.flatnonzero(np.unpackbits(np.frombuffer(base64.b64decode(packed), np.uint8)))
