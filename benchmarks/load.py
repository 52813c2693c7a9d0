"""A room of students as WebSocket clients, each changing one of the Explorer's controls every 3 seconds.

A change is sent as the address that the control would give. It counts as answered when the new bars, or
the message that stands in for them, arrive.
"""

import asyncio
import random
from contextlib import suppress
from dataclasses import dataclass, field
from time import perf_counter
from urllib.parse import urlencode

import psutil
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect
from websockets.typing import Subprotocol

from shapley_core.inputs.families import FAMILIES
from shapley_core.models.catalogue import CATALOGUE

_PAUSE = 3.0
_PATIENCE = 30.0
_CONTROLS = {"rho": 50, "b1": 15, "copula": 15, "view": 10, "f": 10}


@dataclass
class Record:
    waits: list[float] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    megabytes: list[int] = field(default_factory=list)


def _changed(address: dict[str, str], rng: random.Random) -> dict[str, str]:
    (control,) = rng.choices(list(_CONTROLS), list(_CONTROLS.values()))
    value = {
        "rho": f"{rng.randint(-100, 100) / 100:g}",
        "b1": f"{rng.randint(1, 20) / 10:g}",
        "copula": rng.choice(list(FAMILIES)),
        "view": rng.choice(
            ["rho", "beta", "copulas", "cloud", "subsets", "pairs", "proportional", "numbers"]
        ),
        "f": rng.choice(list(CATALOGUE)),
    }[control]
    kept = {key: old for key, old in address.items() if control != "f" or key in ("copula", "view")}
    return kept | {control: value}


class _Student:
    def __init__(self, socket: ClientConnection, record: Record) -> None:
        self._socket, self._record = socket, record
        self._answered = asyncio.Event()
        self._has_started = False

    async def listen(self) -> None:
        async for data in self._socket:
            message = ForwardMsg.FromString(data if isinstance(data, bytes) else data.encode())
            element = message.delta.new_element
            # Until the new run announces itself, what arrives belongs to the one before.
            self._has_started |= message.HasField("new_session")
            if element.HasField("exception"):
                self._record.errors.append(element.exception.message)
            is_answer = '"name": "shares"' in element.bidi_component.json[:60]
            if self._has_started and (is_answer or element.html.body.startswith('<p class="se-error"')):
                self._answered.set()

    async def ask(self, address: dict[str, str]) -> float:
        request = BackMsg()
        request.rerun_script.query_string = urlencode(address)
        self._has_started, started = False, perf_counter()
        self._answered.clear()
        await self._socket.send(request.SerializeToString())
        try:
            await asyncio.wait_for(self._answered.wait(), _PATIENCE)
        except TimeoutError:
            self._record.errors.append(f"no answer to {address}")
        return perf_counter() - started


async def _study(url: str, seed: int, until: float, record: Record) -> None:
    rng = random.Random(seed)
    address: dict[str, str] = {}
    await asyncio.sleep(_PAUSE * rng.random())
    async with connect(url, subprotocols=[Subprotocol("streamlit")], max_size=None, proxy=None) as socket:
        student = _Student(socket, record)
        listening = asyncio.create_task(student.listen())
        while perf_counter() < until:
            record.waits.append(wait := await student.ask(address))
            await asyncio.sleep(max(_PAUSE - wait, 0))
            address = _changed(address, rng)
        listening.cancel()
        with suppress(asyncio.CancelledError):
            await listening


async def _watch_memory(server: psutil.Process, until: float, record: Record) -> None:
    while (left := until - perf_counter()) > 0:
        await asyncio.sleep(min(60, left))
        family = [server, *server.children(recursive=True)]
        record.megabytes.append(sum(process.memory_info().rss for process in family) >> 20)


async def room(app_url: str, server_pid: int, students: int, seconds: float) -> Record:
    record, until = Record(), perf_counter() + seconds
    url = app_url.replace("http", "ws", 1) + "_stcore/stream"
    everyone = (_study(url, seed, until, record) for seed in range(students))
    await asyncio.gather(*everyone, _watch_memory(psutil.Process(server_pid), until, record))
    return record
