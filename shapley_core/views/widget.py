"""The kernel's end of a notebook widget. browser/widget.js is the other end.

The browser asks and the kernel answers, because not every notebook lets a thread speak unasked.
"""

from collections.abc import Callable, Mapping
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Thread
from typing import Any

import anywidget
import orjson

from ..hosting.jobs import AbandonedError, Job
from .assets import ASSETS
from .controls import split_address
from .page import Page
from .standalone import page_that_runs

# How long a question waits for a view, in seconds. Meanwhile the kernel hears of no newer one.
_WAIT = 0.1


class _ViewUnderWay:
    def __init__(self, build: Callable[[Job], Page]) -> None:
        self._views: SimpleQueue[bytes] = SimpleQueue()
        self.job = Job(send=self._views.put)
        Thread(target=self._work, args=[build], daemon=True).start()

    def _work(self, build: Callable[[Job], Page]) -> None:
        try:
            with self.job, suppress(AbandonedError):
                self._views.put(build(self.job).view())
        except Exception as error:
            self._views.put(orjson.dumps({"fault": f"{type(error).__name__}: {error}"}))

    def next_view(self) -> str:
        """Empty if there is none yet."""
        try:
            return self._views.get(timeout=_WAIT).decode()
        except Empty:
            return ""


class ExplorerWidget(anywidget.AnyWidget):
    """It keeps no state, so a saved notebook holds neither the renderer nor any view."""

    _esm = ASSETS["widget.js"].read_text("utf-8")

    def __init__(self, build: Callable[[Mapping[str, str], Job], Page]) -> None:
        super().__init__()
        self._build = build
        #: By frame, as one widget may be shown in several.
        self._under_way: dict[str, _ViewUnderWay] = {}
        self.on_msg(self._reply)

    def _reply(self, _: object, asked: dict[str, Any], buffers: object) -> None:
        reply = {"frame": asked["frame"], "id": asked["id"]}
        try:
            self.send(reply | {"text": self._answer(asked)})
        except Exception as error:
            self.send(reply | {"fault": str(error)})

    def _answer(self, asked: dict[str, Any]) -> str:
        if asked["kind"] == "page":
            return page_that_runs("framed.js")
        _, values = split_address(asked["address"])
        if asked["kind"] == "file":
            with Job() as job:
                file = self._build(values, job).files[asked["label"]]
                return orjson.dumps({"name": file.name, "content": file.make()}).decode()
        if asked["kind"] == "view":
            if earlier := self._under_way.get(asked["frame"]):
                earlier.job.abandoned.set()
            self._under_way[asked["frame"]] = _ViewUnderWay(lambda job: self._build(values, job))
        return self._under_way[asked["frame"]].next_view()
