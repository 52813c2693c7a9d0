"""A room of students as clients that do what a browser does.

All join within ten seconds, fetch every file and start a Streamlit session. Each then changes one of the
Explorer's controls every 3 seconds. A slider is first dragged for half a second, with one request after
another. A change counts as answered when its bars, or the message that stands in for them, arrive.
"""

import asyncio
import random
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from time import perf_counter
from urllib.parse import urlencode, urljoin

import aiohttp
import psutil
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from shapley_core.inputs.families import FAMILIES
from shapley_core.models.catalogue import CATALOGUE

# All in seconds.
_JOINING, _PAUSE, _DRAG, _PATIENCE, _FRAME = 10.0, 3.0, 0.5, 30.0, 1 / 60
_CONTROLS = {"rho": 50, "b1": 15, "copula": 15, "view": 10, "f": 10}
_SLIDERS = ("rho", "b1")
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
    #: The changes whose whole view, with any curve, came before the student moved on.
    finished: int = 0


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
        self._endpoint = urljoin(next(url for url in files if url.endswith("live.js")), "view")
        self._watching: asyncio.Task[None] | None = None

    async def _fetch(self, url: str) -> None:
        async with self._web.get(url) as response:
            await response.read()
            if not response.ok:
                self._record.errors.append(f"{response.status} for {url}")

    async def join(self, app_url: str) -> None:
        await asyncio.gather(*map(self._fetch, self._files))
        url = f"{app_url}_stcore/stream"
        self._socket = await self._web.ws_connect(url, protocols=["streamlit"], max_msg_size=0)
        request = BackMsg()
        request.rerun_script.query_string = ""
        await self._socket.send_bytes(request.SerializeToString())
        async for received in self._socket:
            if ForwardMsg.FromString(received.data).HasField("script_finished"):
                break
        self._listening = asyncio.create_task(self._listen())

    async def _listen(self) -> None:
        async for _ in self._socket:  # This answers the server's pings.
            pass

    def leave(self) -> None:
        for task in filter(None, (self._listening, self._watching)):
            task.cancel()

    async def _watch(self, address: dict[str, str], answered: asyncio.Event, is_counted: bool) -> None:
        headers = {"X-Tab": "student", "Accept": "text/event-stream"}
        async with self._web.post(self._endpoint, data=f"?{urlencode(address)}", headers=headers) as response:
            async for line in response.content:
                if not response.ok or line.startswith(b'data: {"fault"'):
                    self._record.errors.append(f"{line[:80]!r} for {address}")
                if b'"name":"shares"' in line or b'"role":"error"' in line:
                    answered.set()
                if b'"progress":null' in line:
                    self._record.finished += is_counted

    async def ask(self, address: dict[str, str], *, is_counted: bool = False) -> None:
        """Returns when the bars are in. The rest of the view goes on until the next request."""
        if self._watching:
            self._watching.cancel()
        self._watching = asyncio.create_task(self._watch(address, answered := asyncio.Event(), is_counted))
        try:
            async with asyncio.timeout(_PATIENCE):
                await answered.wait()
        except TimeoutError:
            self._record.errors.append(f"no answer to {address}")

    async def drag(self, address: dict[str, str], key: str, start: float) -> None:
        """The finger moves evenly from ``start`` to the value in the address."""
        began, stop, digits = perf_counter(), float(address[key]), 2 if key == "rho" else 1
        asked = start
        while perf_counter() < began + 2 * _DRAG:
            value = round(start + (stop - start) * min((perf_counter() - began) / _DRAG, 1), digits)
            frame = asyncio.create_task(asyncio.sleep(_FRAME))
            if value != asked:
                await self.ask(address | {key: f"{(asked := value):g}"})
            await frame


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
            kept = {key: old for key, old in address.items() if control != "f" or key in ("copula", "view")}
            start, address = (
                float(address.get(control, 0.5)) if control in _SLIDERS else 0,
                kept | {control: value},
            )
            with suppress(TimeoutError):  # The release ends the drag.
                async with asyncio.timeout(_DRAG):
                    await (student.drag(address, control, start) if control in _SLIDERS else asyncio.Future())
            changed = perf_counter()
            await student.ask(address, is_counted=True)
            record.waits.append(perf_counter() - changed)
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
    """The changes are the same, however long the server takes over them."""
    record, server = Record(), psutil.Process(server_pid)
    record.processor_seconds -= sum(sum(process.cpu_times()[:2]) for process in _family(server))
    watching = asyncio.create_task(_watch_memory(server, record))
    seeds = range(-with_heavy, students)
    await asyncio.gather(*(_study(url, files, seed, round(seconds / _PAUSE), record) for seed in seeds))
    watching.cancel()
    record.processor_seconds += sum(sum(process.cpu_times()[:2]) for process in _family(server))
    return record
