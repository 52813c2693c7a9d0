"""Visitors' files, held in memory under ids that are too long to guess."""

from dataclasses import dataclass
from secrets import token_hex
from threading import Lock
from typing import Any

from cachetools import TTLCache

PREFIX = "upload"
MAX_BYTES = 300 * 2**20
_LIFETIME_SECONDS = 12 * 3600
# So that a flood of empty files also fills the store.
_LEAST_BYTES = 50_000


@dataclass(eq=False)
class Upload:
    """``key`` names the control that it came through. With no ``tab``, anyone who has its id may use it."""

    name: str
    content: bytes
    key: str
    tab: str | None
    #: Counts the tab's uploads through this control, as two files may have one name.
    number: int = 1
    #: What a page has read from it, and roughly the bytes of that.
    reading: Any = None
    reading_bytes: int = 0
    #: The table that was last read from it, which another page may take over.
    frame: Any = None


def _size(upload: Upload) -> int:
    return _LEAST_BYTES + len(upload.content) + upload.reading_bytes


class Uploads:
    def __init__(self) -> None:
        self._held: TTLCache[str, Upload] = TTLCache(MAX_BYTES, _LIFETIME_SECONDS, getsizeof=_size)
        self._lock = Lock()

    def add(self, upload: Upload) -> str:
        earlier = self.of(upload.tab, upload.key).values()
        upload.number = 1 + max((one.number for one in earlier), default=0)
        with self._lock:
            self._held[id_ := f"{PREFIX}-{token_hex(12)}"] = upload
        return id_

    def get(self, id_: str, tab: str) -> Upload | None:
        with self._lock:
            upload = self._held.get(id_)
            if upload is None or upload.tab not in (None, tab):
                return None
            self._held[id_] = upload  # Its lifetime starts again, and its size is taken afresh.
            return upload

    def of(self, tab: str | None, key: str | None = None) -> dict[str, Upload]:
        """A tab's own, the oldest first."""
        with self._lock:
            own = [item for item in self._held.items() if item[1].tab == tab and key in (None, item[1].key)]
        return dict(sorted(own, key=lambda item: item[1].number))

    def remove(self, id_: str, tab: str) -> None:
        if self.get(id_, tab):
            with self._lock:
                self._held.pop(id_, None)
