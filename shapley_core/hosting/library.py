"""The lessons that a server can show, by the ids that addresses give them."""

from functools import cache, lru_cache
from hashlib import sha256
from pathlib import Path
from threading import Lock

from cachetools import TTLCache

from ..errors import InputError
from ..lessons.files import read_lesson
from ..lessons.lesson import Lesson
from ..studies.files import bytes_of

#: The id of the file that `teach` serves.
TAUGHT = "taught"
LECTURE = "lecture"
EXAMPLES = {
    path.stem: path for path in sorted((Path(__file__).parents[1] / "lessons" / "examples").glob("*.toml"))
}
_MOST_BYTES, _LEAST_BYTES = 40 * 2**20, 5000
_LIFETIME_SECONDS = 24 * 3600

_read = lru_cache(maxsize=8)(read_lesson)


@cache
def _example(id_: str) -> Lesson:
    """Every view's menu names them."""
    return read_lesson(bytes_of(EXAMPLES[id_]))


def _size(lesson: Lesson) -> int:
    return _LEAST_BYTES + 3 * len(lesson.source)


class Library:
    """A visitor's lesson is held in memory. Its id follows from its text, so a link outlasts a restart
    if the file is opened again."""

    def __init__(self, taught: Path | None = None) -> None:
        self.files = ({TAUGHT: taught} if taught else {}) | EXAMPLES
        self._held: TTLCache[str, Lesson] = TTLCache(_MOST_BYTES, _LIFETIME_SECONDS, getsizeof=_size)
        self._lock = Lock()

    def __contains__(self, id_: str) -> bool:
        with self._lock:
            return id_ in self.files or id_ in self._held

    def add(self, lesson: Lesson) -> str:
        id_ = sha256(lesson.source.encode(errors="replace")).hexdigest()[:20]
        with self._lock:
            self._held[id_] = lesson
        return id_

    def get(self, id_: str) -> Lesson:
        if id_ in EXAMPLES:
            return _example(id_)
        if id_ in self.files:  # It is read afresh, so its author sees each change that they save.
            return _read(bytes_of(self.files[id_]))
        with self._lock:
            if id_ not in self._held:
                raise InputError("This lesson is no longer on the server. Open its file to bring it back.")
            self._held[id_] = lesson = self._held[id_]  # Its lifetime starts again.
        return lesson
