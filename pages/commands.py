"""The commands that need the pages. The core never imports those, so it runs this as a program:

check FILE | deck TARGET [FILE | ADDRESS ...] | site TARGET [FILE | ADDRESS ...]
"""

import sys
from functools import partial
from pathlib import Path

from threadpoolctl import threadpool_limits

from shapley_core import InputError
from shapley_core.cli import INTERRUPTED, PROGRAM, REFUSED, progress_line
from shapley_core.hosting.host import Host
from shapley_core.hosting.jobs import Job
from shapley_core.hosting.library import LECTURE
from shapley_core.lessons.files import read_lesson, steps_text
from shapley_core.lessons.lesson import Lesson, Step
from shapley_core.reporting.exports import one_line
from shapley_core.studies.document import FORMAT
from shapley_core.studies.files import bytes_of
from shapley_core.views.standalone import deck

from . import site
from .addresses import TITLES, parsed
from .navigation import build, finished_view
from .own_lesson import contents, slides

_SECONDS_A_VIEW, _SECONDS_A_DECK = 60, 1000


def _checked(lesson: Lesson, host: Host) -> str:
    """Its id."""
    with Job() as job:
        slides.check(id_ := host.lessons.add(lesson), lesson, partial(build, host=host, job=job))
    return id_


def _lesson_among(words: list[str]) -> Lesson | None:
    files = [word for word in words if "?" not in word and word.lower().endswith(".toml")]
    if files and len(words) > 1:
        raise InputError("Give one lesson file, or else addresses. A lesson can have addresses as steps.")
    return read_lesson(bytes_of(Path(files[0]))) if files else None


def _write_deck(target: Path, words: list[str]) -> None:
    host = Host()
    lesson = _lesson_among(words) if words else host.lessons.get(LECTURE)
    addresses = contents.presented(_checked(lesson, host), lesson) if lesson else [*map(parsed, words)]
    seconds = min(_SECONDS_A_VIEW, _SECONDS_A_DECK / len(addresses))
    html = deck(partial(finished_view, host=host), addresses, seconds, lesson.title if lesson else "")
    target.write_text(html, encoding="utf-8")


def _write_site(folder: Path, words: list[str]) -> None:
    lesson = _lesson_among(words)
    if words and not lesson:
        steps = [Step(title=TITLES[parsed(word)[0]], address=word or "/") for word in words]
        lesson = read_lesson(f"format = {FORMAT}\n{steps_text(steps)}".encode())
    plan = site.of_lesson(_checked(lesson, Host()), lesson) if lesson else site.of_the_app()
    with progress_line() as progress:
        site.write(plan, folder, progress)


def main(command: str, path: str, *words: str) -> int:
    try:
        with threadpool_limits(1, user_api="blas"):
            if command == "check":
                _checked(read_lesson(bytes_of(Path(path))), Host())
            else:
                (_write_deck if command == "deck" else _write_site)(Path(path), list(words))
    except (InputError, OSError) as error:
        print(f"{PROGRAM}: {one_line(str(error))}", file=sys.stderr)
        return REFUSED
    except KeyboardInterrupt:
        return INTERRUPTED
    return 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
