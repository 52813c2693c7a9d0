"""A room of students as clients that do what a browser does.

All join within ten seconds and fetch every file. Each then changes one of the Explorer's controls every 3
seconds, and fetches a slider's frames if it lacks them. A slider's release goes where the page says, and any
other change is sent as the address that the control would give. It counts as answered when the new bars, or
the message that stands in for them, arrive.
"""

import asyncio
import json
import random
from collections.abc import Sequence
from dataclasses import dataclass, field
from time import perf_counter
from typing import Any
from urllib.parse import urlencode, urljoin

import aiohttp
import psutil
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from shapley_core.inputs.families import FAMILIES
from shapley_core.models.catalogue import CATALOGUE

# All in seconds.
_JOINING, _PAUSE, _DRAG, _PATIENCE = 10.0, 3.0, 0.5, 30.0
_CONTROLS = {"rho": 50, "b1": 15, "copula": 15, "view": 10, "f": 10}
_VIEWS = ["rho", "beta", "copulas", "cloud", "subsets", "pairs", "proportional", "numbers"]
# Another student's doing: millions of runs of ten dependent inputs, asked for again and again.
_HEAVY = {"f": "wing", "copula": "frank", "among": "all", "effort": "more", "view": "convergence"}


@dataclass
class Record:
    joins: list[float] = field(default_factory=list)
    waits: list[float] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    megabytes: list[int] = field(default_factory=list)
    #: Of the server and its workers, from the first student's arrival.
    processor_seconds: float = 0.0
    #: The changes that were answered with no run of Streamlit.
    in_place: int = 0


def _change(rng: random.Random) -> tuple[str, str]:
    (control,) = rng.choices(list(_CONTROLS), list(_CONTROLS.values()))
    return control, {
        "rho": f"{rng.randint(-100, 100) / 100:g}",
        "b1": f"{rng.randint(1, 20) / 10:g}",
        "copula": rng.choice(list(FAMILIES)),
        "view": rng.choice(_VIEWS),
        "f": rng.choice(list(CATALOGUE)),
    }[control]


class _Student:
    def __init__(self, web: aiohttp.ClientSession, files: Sequence[str], record: Record) -> None:
        self._web, self._files, self._record = web, files, record
        self._answered, self._has_started, self._is_running = asyncio.Event(), False, False
        self._page: dict[str, Any] = {}
        self._visits_id, self._visits = "", 0
        self._sliders: dict[str, dict[str, Any]] = {}
        self._frames: dict[str, tuple[str, asyncio.Task[None]]] = {}

    async def _fetch(self, url: str) -> None:
        async with self._web.get(url) as response:
            await response.read()
            if not response.ok:
                self._record.errors.append(f"{response.status} for {url}")

    async def join(self, app_url: str) -> None:
        await asyncio.gather(*map(self._fetch, self._files))
        url = f"{app_url}_stcore/stream"
        self._socket = await self._web.ws_connect(url, protocols=["streamlit"], max_msg_size=0)
        self._listening = asyncio.create_task(self._listen())

    def leave(self) -> None:
        for task in (self._listening, *(task for _, task in self._frames.values())):
            task.cancel()

    async def _listen(self) -> None:
        async for received in self._socket:
            message = ForwardMsg.FromString(received.data)
            element = message.delta.new_element
            # Until the new run announces itself, what arrives belongs to the one before.
            self._has_started |= message.HasField("new_session")
            if element.HasField("exception"):
                self._record.errors.append(element.exception.message)
            start = element.bidi_component.json[:60]
            if '"role": "slider"' in start:
                self._hear_of(json.loads(element.bidi_component.json))
            elif '"role": "page"' in start:
                self._page = json.loads(element.bidi_component.json)
            elif '"role": "visits"' in start:
                self._visits_id = element.bidi_component.id
            self._is_running &= not (self._has_started and message.HasField("script_finished"))
            is_answer = '"name": "shares"' in start or element.html.body.startswith('<p class="se-error"')
            if self._has_started and is_answer:
                self._answered.set()

    def _hear_of(self, slider: dict[str, Any]) -> None:
        self._sliders[slider["name"]] = slider
        query, task = self._frames.get(slider["name"], (None, None))
        if task and query != slider["query"]:
            self._frames.pop(slider["name"])[1].cancel()

    def touch(self, control: str) -> None:
        """A release that sends its frames with the page has sliders with no query."""
        slider = self._sliders.get(control, {})
        if "query" in slider and control not in self._frames:
            asked = {key: slider[key] for key in ("page", "query", "low", "high", "step")} | {"key": control}
            self._frames[control] = (
                slider["query"],
                asyncio.create_task(self._fetch(self._url("frames", asked))),
            )

    def _url(self, route: str, asked: dict[str, Any]) -> str:
        script = next(url for url in self._files if url.endswith("component.js"))
        return urljoin(script, f"{route}?{urlencode(asked)}")

    async def change(self, control: str, address: dict[str, str]) -> float:
        """As releases.js does it: in place if the server can, and else by a run."""
        slider, started, waits = self._sliders.get(control, {}), perf_counter(), []
        low, high = slider.get("bounds", (0, 0))
        if slider.get("inPlace") and not self._is_running and low <= float(address[control]) <= high:
            asked = {key: self._page[key] for key in ("edition", "changes", "visit")}
            asked |= {"key": control, "value": address[control], "default": slider["default"]}
            async with self._web.post(self._url("release", asked)) as response:
                if not response.ok:
                    self._record.errors.append(f"{response.status} for {address}")
                async for line in response.content:
                    waits.append(perf_counter() - started)
                    if "page" in (reply := json.loads(line)):
                        self._page |= reply["page"]
                        for shown in reply["components"].values():
                            if shown["role"] == "slider":
                                self._hear_of(self._sliders[shown["name"]] | shown)
                        self._record.in_place += 1
                        return waits[0]
        await self.ask(address)
        return waits[0] if waits else perf_counter() - started

    async def ask(self, address: dict[str, str]) -> None:
        request = BackMsg()
        request.rerun_script.query_string = urlencode(address)
        if self._visits_id:
            self._visits += 1
            visit = {"number": self._visits, "page": "", "query": urlencode(address), "keepsMode": False}
            state = json.dumps({"state": {"visit": visit, "roll": 0}})
            request.rerun_script.widget_states.widgets.add(id=self._visits_id, json_value=state)
        self._has_started, self._is_running = False, True
        self._answered.clear()
        await self._socket.send_bytes(request.SerializeToString())
        try:
            await asyncio.wait_for(self._answered.wait(), _PATIENCE)
        except TimeoutError:
            self._record.errors.append(f"no answer to {address}")


async def _study(url: str, files: Sequence[str], seed: int, changes: int, record: Record) -> None:
    """The student with a negative seed asks only for heavy jobs, and is not timed."""
    rng = random.Random(seed)
    await asyncio.sleep(_JOINING * rng.random())
    # The server drops a connection that has idled for 5 s. A browser would try again, and aiohttp does not.
    connector = aiohttp.TCPConnector(limit=6, keepalive_timeout=1)
    async with aiohttp.ClientSession(
        connector=connector, read_bufsize=2**20, auto_decompress=False, headers={"Accept-Encoding": "gzip"}
    ) as web:
        student, address, started = _Student(web, files, record), dict[str, str](), perf_counter()
        await student.join(url)
        await student.ask(address)
        record.joins.append(perf_counter() - started)
        if seed < 0:
            until = perf_counter() + _PAUSE * changes
            while perf_counter() < until:
                await student.ask(_HEAVY | {"seed": str(rng.randrange(1000))})
                await asyncio.sleep(3 * _PAUSE)
        changed = perf_counter()
        for _ in range(changes * (seed >= 0)):
            await asyncio.sleep(max(changed + _PAUSE - _DRAG - perf_counter(), 0))
            control, value = _change(rng)
            student.touch(control)
            await asyncio.sleep(_DRAG)
            kept = {key: old for key, old in address.items() if control != "f" or key in ("copula", "view")}
            changed = perf_counter()
            record.waits.append(await student.change(control, address := kept | {control: value}))
        student.leave()


def _family(server: psutil.Process) -> list[psutil.Process]:
    return [server, *server.children(recursive=True)]


async def _watch_memory(server: psutil.Process, record: Record) -> None:
    while True:
        await asyncio.sleep(60)
        record.megabytes.append(sum(process.memory_info().rss for process in _family(server)) >> 20)


async def room(
    url: str, files: Sequence[str], server_pid: int, students: int, seconds: float, *, with_heavy: bool
) -> Record:
    """Every release is given the same changes, however long it takes over them."""
    record, server = Record(), psutil.Process(server_pid)
    record.processor_seconds -= sum(sum(process.cpu_times()[:2]) for process in _family(server))
    watching = asyncio.create_task(_watch_memory(server, record))
    seeds = range(-with_heavy, students)
    await asyncio.gather(*(_study(url, files, seed, round(seconds / _PAUSE), record) for seed in seeds))
    watching.cancel()
    record.processor_seconds += sum(sum(process.cpu_times()[:2]) for process in _family(server))
    return record
