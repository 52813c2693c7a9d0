"""What a program or a visitor can see of the product, as plain data. It runs on every release."""

import argparse
import contextlib
import dataclasses
import inspect
import io
import json
from urllib.parse import parse_qsl

import numpy as np

import shapley_core
from shapley_core import cli
from tests.driving import charts, messages, open_app

_LONGEST_LISTED = 12


def _parameters(function):
    return [
        [p.name, p.kind.name, None if p.default is p.empty else repr(p.default)]
        for p in inspect.signature(function).parameters.values()
    ]


def signature(path):
    """The parameters of a name such as "Inputs.sample", or None if it is not callable."""
    owner, _, member = path.partition(".")
    found = getattr(shapley_core, owner)
    if dataclasses.is_dataclass(found) and member in {field.name for field in dataclasses.fields(found)}:
        return None
    found = getattr(found, member) if member else found
    return _parameters(found) if callable(found) else None


def flags(parser=None):
    """Each command's arguments, such as "run --seed", with how they are parsed."""
    found = {}
    for action in (parser or cli._parser())._actions:
        if isinstance(action, argparse._SubParsersAction):
            for command, inner in action.choices.items():
                found |= {f"{command} {flag}": facts for flag, facts in flags(inner).items()}
        else:
            facts = {"nargs": action.nargs, "default": action.default, "required": action.required}
            facts["choices"] = list(action.choices or ())
            found |= dict.fromkeys(action.option_strings or [action.dest], facts)
    return found


def command_output(words):
    """What a command prints as JSON, and the columns that it prints as CSV."""
    printed = {}
    for form in ("json", "csv"):
        with contextlib.redirect_stdout(io.StringIO()) as output:
            assert cli.main([*words, "--format", form]) == 0
        printed[form] = output.getvalue()
    return {"json": json.loads(printed["json"]), "csv": printed["csv"].splitlines()[0].split(",")}


def _numbers(trace):
    """Short arrays as they are. Of a curve, a surface or a cloud, the mean and the standard deviation."""
    found = []
    for axis in "xyz":
        with contextlib.suppress(ValueError):  # Names on an axis.
            values = np.array(trace.get(axis, []), dtype=float).ravel()
            values = values[np.isfinite(values)]
            found += [*values] if len(values) <= _LONGEST_LISTED else [values.mean(), values.std()]
    return [float(f"{value:z.5g}") if abs(value) > 1e-9 else 0 for value in found]


def _as_released(key, chart):
    """Traces as the first release drew them, which had upright bars where there are now rows."""
    panels = chart["layout"].get("meta", {}).get("holds", [])
    if key != "copulas" and "xaxis" not in panels:
        return chart["data"]
    traces = []
    for trace in chart["data"]:
        if trace.get("orientation") == "h":
            # Each panel was a place in a cluster 0.9 wide.
            slot = int(trace.get("xaxis", "x")[1:] or 1) - 1
            shift = 0.9 / len(panels) * (slot - (len(panels) - 1) / 2) if panels else 0
            trace = {"x": np.add(trace["y"], shift), "y": trace["x"]}
        traces.append(trace)
    return traces


def _chart_numbers(app):
    found = {key: list(map(_numbers, _as_released(key, chart))) for key, chart in charts(app).items()}
    # The copulas' clouds were a chart of their own.
    return found | ({"copula-clouds": found["copulas"]} if "copulas" in found else {})


def shown(address):
    """The numbers in each chart, the verdicts on predictions, and whether anything was refused."""
    path, _, query = address.partition("?")
    app = open_app(path, **dict(parse_qsl(query, keep_blank_values=True)))
    verdicts = (line.value for line in app.markdown if line.value.startswith((":green[", ":orange[")))
    return {
        "charts": _chart_numbers(app),
        "predictions": ["Right" in verdict[:20] for verdict in verdicts],
        "estimated": any("se-badge se-estimated" in element.proto.body for element in app.get("html")),
        "refused": bool(messages(app, "error")),
        "ignored": any("cannot be used here" in remark for remark in messages(app, "remark")),
    }
