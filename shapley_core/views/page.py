"""What a page is given to build its view with."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from ..arrays import Progress
from ..errors import InputError
from ..hosting.host import Host
from ..hosting.jobs import Job, TookTooLongError
from ..hosting.uploads import Upload
from ..plots.colours import INK, PAPER
from ..studies.study import Study
from .controls import Controls
from .tree import Node, as_json

PRESENT = "present"
#: These say how a page is shown, and not what is on it. Streamlit reads the last two.
MODES = (PRESENT, "embed", "embed_options")
#: With these two, any page is a step of a lesson.
LESSON, SLIDE = "lesson", "slide"
# Seconds before an unfinished view is sent. The last view stays meanwhile. A curve that is partly drawn is
# worth seeing, so the bars above it do not wait long.
_PATIENCE, _PATIENCE_WITH_A_CURVE = 0.5, 0.015


@dataclass(frozen=True)
class File:
    """It is made only when somebody asks for it."""

    name: str
    make: Callable[[], str]


class Page(Controls):
    """``tab`` is a secret by which a browser tab reaches its own uploads."""

    def __init__(self, path: str, values: Mapping[str, str], host: Host, job: Job, tab: str = "") -> None:
        super().__init__(values)
        self.path, self.host, self.job, self.tab = path, host, job, tab
        self.heading: Node = {"role": "title", "text": ""}
        #: What each download button gives, by its label.
        self.files: dict[str, File] = {}
        #: The links that a clicker follows: "on" and "back".
        self.steps: dict[str, Node] = {}
        #: A study of the user's own that the page shows, as its sliders leave it.
        self.study: Study | None = None
        #: What is wrong with the step of a lesson that the page shows.
        self.mistakes: list[InputError] = []
        #: It puts the last touches to every view, finished or not.
        self.before_view: Callable[[], None] = lambda: None
        self._amended: dict[str, str | None] = {}
        self._progress: list[dict[str, Any]] = []

    @property
    def is_presenting(self) -> bool:
        return self.get(PRESENT) == "1"

    def view(self) -> bytes:
        """As JSON. While it has ``progress``, more is to come."""
        self.before_view()
        return as_json(
            {
                "nodes": self.nodes,
                "isPresenting": self.is_presenting,
                "steps": self.steps if self.is_presenting else {},
                "amended": self._amended,
                "progress": self._progress[0] if self._progress else None,
                "colours": {"ink": INK, "paper": PAPER},
            }
        )

    def title(self, question: str) -> None:
        self.heading["text"] = question
        self.caption = [question]

    def prose(self, markdown: str) -> None:
        """Our own explanatory text. The presenter view leaves it to the lecturer."""
        if not self.is_presenting:
            self.markdown(markdown)

    def amend(self, changes: Mapping[str, str | None]) -> None:
        """The page corrects its own address, and removes the keys given as None. Back gains no step."""
        self._amended |= changes
        self.values = {key: value for key, value in {**self.values, **changes}.items() if value is not None}

    def download(self, label: str, name: str, make: Callable[[], str], *, is_link: bool = False) -> None:
        self.files[label] = File(name, make)
        self.add("download", label=label, isLink=is_link)

    def upload(
        self,
        label: str,
        key: str,
        *,
        several: bool = False,
        accept: str = "",
        resets: Sequence[str] = (),
        changes: Mapping[str, str] = {},
    ) -> None:
        """The browser puts a file's id under ``key``. With ``several`` it adds ids, with commas between."""
        self.add(
            "upload",
            name=key,
            label=label,
            several=several,
            accept=accept,
            resets=resets,
            changes=changes,
            megabytes=self.host.limits.upload_mb,
        )

    def uploaded(self, id_: str) -> Upload | None:
        return self.host.uploads.get(id_, self.tab)

    @contextmanager
    def working(self, label: str, draw_so_far: Callable[[], None] | None = None) -> Iterator[Progress]:
        """Around work that may be long. Yields the ``progress`` to pass on, which may stop it."""
        state: dict[str, Any] = {"label": label, "done": 0}

        def view_so_far() -> bytes:
            if draw_so_far:
                draw_so_far()
            return self.view()

        def progress(done: float) -> None:
            state["done"] = min(done, 1)
            if done < 1:
                self.job.step(view_so_far, _PATIENCE_WITH_A_CURVE if draw_so_far else _PATIENCE)

        self._progress.append(state)
        try:
            yield progress
        except TookTooLongError:
            if len(self._progress) > 1:  # The outer job is over too.
                raise
            raise InputError(
                f"This needs more than the {self.job.seconds:g} seconds that one job may take here. "
                "Ask for fewer runs, rows or inputs."
            ) from None
        finally:
            self._progress.pop()
