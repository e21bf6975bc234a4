"""Work on a whole archive needs about 10 MB of arrays. A process's threads take turns at it."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

_turn = threading.RLock()


@contextmanager
def one_at_a_time() -> Iterator[None]:
    with _turn:
        yield
