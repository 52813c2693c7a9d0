"""Which views a static site holds, and the work of computing them."""

from concurrent.futures import ProcessPoolExecutor, as_completed
from dataclasses import dataclass
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import psutil
from threadpoolctl import threadpool_limits

from shapley_core.arrays import Progress
from shapley_core.hosting.host import Host
from shapley_core.hosting.jobs import Job
from shapley_core.lessons.lesson import Lesson
from shapley_core.models.catalogue import CATALOGUE
from shapley_core.studies.study import RHO
from shapley_core.teaching.explorer.setting import COPULAS
from shapley_core.views import static_site
from shapley_core.views.controls import Address, is_among
from shapley_core.views.page import LESSON, PRESENT
from shapley_core.views.slides import Allowance
from shapley_core.views.tree import Node, every_node

from .addresses import FROM_A_FILE, LESSON_MENU
from .explorer.gallery import PRESETS
from .navigation import build, finished_view
from .own_lesson.slides import slides_of

_VIEWS: tuple[dict[str, str], ...] = (
    {},
    {"view": "numbers"},
    {"view": "why"},
    {"view": "why", "step": "orders"},
    {"view": "copulas"},
    {"view": "measure"},
)
_OF_THE_EXPLORER, _OF_A_PART, _OF_A_CHOICE = (
    Allowance(200_000, 1.5),
    Allowance(900_000, 4),
    Allowance(200_000, 1),
)
_BYTES_A_STEP, _SECONDS_A_STEP, _SECONDS_A_LESSON = 900_000, 60, 600
# Each holds its own caches.
_MOST_WORKERS = 8


@dataclass(frozen=True)
class Planned:
    address: Address
    allowance: Allowance
    #: The stems of the keys of the sliders that stay fixed, so that others get more stops.
    fixed: tuple[str, ...] = ()


@dataclass(frozen=True)
class Plan:
    #: The views of a batch share their results, so one process computes them all.
    batches: list[list[Planned]]
    start: Address
    lesson: Lesson | None = None


def of_the_app() -> Plan:
    functions = [{} if key == "linear" else {"f": key} for key in CATALOGUE]
    for preset in PRESETS.values():
        if (function := {key: preset[key] for key in preset if key != RHO}) not in functions:
            functions.append(function)
    lessons = [_lesson(path) for path in ("start", *LESSON_MENU)]
    # The catalogue's slow functions come last in it. Here they come first, so that the work ends evenly.
    return Plan([*reversed([*map(_explorer, functions)]), *lessons], ("start", {}))


def _explorer(function: dict[str, str]) -> list[Planned]:
    copulas = [{} if key == "gaussian" else {"copula": key} for key in COPULAS]
    return [
        Planned(
            ("", function | copula | view), _OF_THE_EXPLORER, ("b", "df") if copula or "f" in function else ()
        )
        for view in _VIEWS
        for copula in copulas
    ]


def _controls(path: str, values: dict[str, str]) -> list[Node]:
    with Job() as job:
        nodes = build(path, values, Host(), job).nodes
    return [node for node in every_node(nodes) if node["role"] in ("choice", "button")]


def _lesson(path: str) -> list[Planned]:
    """Each part, and all that one choice or button leads to from there."""
    menus = (node for node in _controls(path, {}) if node.get("name") == "part")
    parts = [{}, *({"part": id_} for node in menus for id_, _ in node["options"] if id_ != node["default"])]
    planned = {static_site.id_of((path, part)): Planned((path, part), _OF_A_PART) for part in parts}
    for part in parts:
        for node in _controls(path, part):
            for values in static_site.outcomes(part, node).values():
                planned.setdefault(static_site.id_of((path, values)), Planned((path, values), _OF_A_CHOICE))
    return list(planned.values())


def of_lesson(id_: str, lesson: Lesson) -> Plan:
    """Each step is there twice: to read, and in the presenter view."""
    allowance = Allowance(_BYTES_A_STEP, min(_SECONDS_A_STEP, _SECONDS_A_LESSON / len(lesson.steps)))
    start = FROM_A_FILE, {LESSON: id_}
    addresses = [start, *(slide.address() for slide in slides_of(id_, lesson))]
    batches = [
        [Planned((path, values | mode), allowance) for mode in ({}, {PRESENT: "1"})]
        for path, values in addresses
    ]
    return Plan(batches, start, lesson)


def _write_batch(batch: list[Planned], names: set[str], lesson: Lesson | None, folder: Path) -> None:
    host = Host()
    if lesson:
        host.lessons.add(lesson)
    with threadpool_limits(1, user_api="blas"):
        for one in batch:
            is_fixed = partial(is_among, resets=one.fixed)
            view_at = partial(finished_view, host=host)
            static_site.write_view(folder, view_at, one.address, one.allowance, names, is_fixed)


def write(plan: Plan, folder: Path, progress: Progress | None) -> None:
    names = {static_site.name_of(one.address) for batch in plan.batches for one in batch}
    workers = min(psutil.cpu_count() or 1, _MOST_WORKERS, len(plan.batches))
    with static_site.writing(folder, plan.start, plan.lesson.title if plan.lesson else "") as views:
        pool = ProcessPoolExecutor(workers, get_context("spawn"))
        try:
            tasks = [pool.submit(_write_batch, batch, names, plan.lesson, views) for batch in plan.batches]
            for done, task in enumerate(as_completed(tasks), 1):
                task.result()
                if progress:
                    progress(done / len(tasks))
        finally:
            pool.shutdown(cancel_futures=True)
