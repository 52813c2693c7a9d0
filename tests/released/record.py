"""Record what a release promises. In a checkout of it, with this folder copied into its tests:

    python -m tests.released.record tests/released/COMMIT

The folder must hold a study.toml that the release saved, and a table.csv.
"""

import contextlib
import dataclasses
import inspect
import json
import re
import sys
from collections import deque
from collections.abc import Mapping
from pathlib import Path
from unittest import mock
from urllib.parse import urlencode

import shapley_core
from pages.lessons import LESSONS
from pages.parts import link
from tests.released import observing

COMMANDS = [
    "run study.toml",
    "run study.toml --budget 100000 --seed 3",
    "table table.csv --output y",
    "table table.csv --output y --inputs a b c --weights w --method linear --seed 1",
    "table table.csv --output y --group both a b --method flexible",
]
# What the library uses of a copula. It is not in the manual.
INTERNAL = {"complete", "exchangeable", "matrix", "noise_of", "parts"}
# Addresses that no single control leads to, because they are made by a button or need several boxes.
FURTHER = [
    ("", {"present": "1"}),
    ("", {"rho": "0.2", "pin": '{"function":"linear","copula":"clayton","rho":0.6}'}),
    ("own-model", {"start": "flood"}),
    ("own-model", {"start": "blank", "formula": "a + 2*b*c", "a.law": "gamma", "a.shape": "3", "b.min": "0"}),
    ("own-model", {"by1": "matrix", "matrix1": "price cost sales\n1\n0.2 1\n-0.5 0 1"}),
    ("own-model", {"by1": "value", "among1": "price,cost", "value1": "0.4", "measure1": "kendall"}),
    ("own-model", {"members1": "price,sales", "name1": "market"}),
]
TYPED = {"formula": "price * sales - cost", "unused": "z", "budget": "20000", "threshold": "5000"}
TYPED |= {"title": "Mine", "seed": "2", "above": "1", "min": "9", "max": "11", "values": "1, 2, 4"}


def public_names():
    for name in shapley_core.__all__:
        found = getattr(shapley_core, name)
        if name not in (
            "Indices",
            "OutputIndices",
            "InputError",
        ):  # Users are handed these, and do not make them.
            yield name
        if inspect.isclass(found) and not issubclass(found, Exception):
            fields = [f.name for f in dataclasses.fields(found)] if dataclasses.is_dataclass(found) else []
            members = {*dir(found), *fields} - INTERNAL - set(dir(Mapping))
            yield from (f"{name}.{member}" for member in sorted(members) if member[0] != "_")


def _other_values(kind, given):
    """Each option of a menu; for any other control, one value that is not its default."""
    if kind in ("choice", "optional_choice"):
        return [option for option in given["options"] if option]
    if kind == "choices":
        options = list(given["options"])
        return [",".join(options[-2:] if options[-2:] != list(given["default"]) else options[:1])]
    if kind == "text":
        is_number = re.fullmatch(r"-?[\d.]+", given["default"])
        typed = TYPED.get(given["key"].rpartition(".")[2])
        return [typed] if typed else [f"{0.75 * float(given['default']) or 0.25:g}"] if is_number else []
    low, high, default = given["low"], given["high"], given["default"]
    farther = high if high - default >= default - low else low
    step = max(min((farther - default) / 3, 3), -3)
    return [
        str(default + (round(step) or farther - default)) if kind == "integer" else f"{default + step:.2g}"
    ]


def _visit(path, params):
    """What an address shows, and for each control on it the values to try."""
    kinds = ("choice", "optional_choice", "choices", "text", "integer", "read_number")
    with contextlib.ExitStack() as stack:
        spies = {
            kind: stack.enter_context(mock.patch.object(link, kind, wraps=getattr(link, kind)))
            for kind in kinds
        }
        view = observing.shown(f"{path}?{urlencode(params)}")
    controls = []
    for kind, spy in spies.items():
        for call in spy.call_args_list:
            given = inspect.signature(getattr(link, kind)).bind(*call.args, **call.kwargs)
            given.apply_defaults()
            usual = given.arguments.get("default")
            usual = next(iter(given.arguments["options"])) if kind == "choice" and usual is None else usual
            controls += [
                (given.arguments["key"], v) for v in _other_values(kind, given.arguments) if v != usual
            ]
    return view, controls


def addresses():
    """Every page, and then each control as it first appears. A chart is listed only where it changes."""
    paths = ["", "own-model", "own-data", *LESSONS, "reference"]
    waiting = deque([(path, params, {}) for path, params in [*((path, {}) for path in paths), *FURTHER]])
    tried = set()
    while waiting:
        path, params, earlier = waiting.popleft()
        view, controls = _visit(path, params)
        changed = {key: chart for key, chart in view["charts"].items() if chart != earlier.get(key)}
        yield f"{path}?{urlencode(params)}", view | {"charts": changed}
        is_new = {key: (path, params.get("part"), _kind_of(key)) not in tried for key, _ in controls}
        for key, value in controls:
            control = (path, params.get("part"), _kind_of(key))
            if is_new[key] and key not in params and (*control, value) not in tried:
                tried |= {control, (*control, value)}
                waiting.append((path, params | {key: value}, view["charts"]))


def _kind_of(key):
    """One input's law stands for the others', and the second block, pair or coefficient for later ones."""
    return re.sub(r"\d+", lambda number: str(min(int(number[0]), 2)), key.rpartition(".")[2])


def _write(path, entries):
    lines = (f"{json.dumps(key)}: {json.dumps(value, separators=(',', ':'))}" for key, value in entries)
    path.write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    folder = Path(sys.argv[1]).resolve()
    _write(folder / "signatures.json", ((name, observing.signature(name)) for name in public_names()))
    _write(folder / "flags.json", observing.flags().items())
    _write(folder / "addresses.json", addresses())
    with contextlib.chdir(folder):
        _write(folder / "outputs.json", ((line, observing.command_output(line.split())) for line in COMMANDS))
