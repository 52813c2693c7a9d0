"""A marginal law as a study states it, such as {"law": "normal", "mean": 30, "sd": 7, "min": 15}."""

from collections.abc import Mapping
from typing import Any

from ..errors import InputError
from ..inputs.laws import NAMED_LAWS, ZERO, named_marginal
from ..inputs.marginals import Marginal
from . import checks

BOUNDS = ("min", "max")
LISTS = ("values", "edges", "probabilities")


LAWS = tuple(dict.fromkeys(form.law for form in NAMED_LAWS.values()))


def build_law(name: str, spec: Mapping[str, Any]) -> Marginal:
    """The marginal that a spec describes."""
    checked = checked_spec(name, spec)
    parameters = tuple((key, value) for key, value in checked.items() if key != "law")
    try:
        return named_marginal(form_of(checked), parameters)
    except InputError as error:
        raise InputError(f"Input {checks.shown(name)} ({checked['law']}): {error}") from None


def form_of(spec: Mapping[str, Any]) -> str:
    """The key in `NAMED_LAWS` of the form that a spec with a known law uses."""
    if spec["law"] == "lognormal" and any(str(key).startswith("log") for key in spec):
        return "lognormal-logs"
    by_moments = f"{spec['law']}-moments"
    return by_moments if by_moments in NAMED_LAWS and ("mean" in spec or "sd" in spec) else str(spec["law"])


def checked_spec(name: str, spec: Mapping[str, Any]) -> dict[str, Any]:
    """A copy with the keys checked and in their usual order, and with floats for numbers."""
    label = f"Input {checks.shown(name)}"
    checks.table(label, spec, '{ law = "normal", mean = 0, sd = 1 }')
    if "law" not in spec:
        known = {key for form in NAMED_LAWS.values() for key in form.parameters}
        checks.keys(label, spec, ["law"], [*sorted(known), *BOUNDS, ZERO])
    law = spec["law"].replace("-", "") if isinstance(spec["law"], str) else spec["law"]
    law = checks.choice(f"{label}: the law", law, LAWS)
    form, label = NAMED_LAWS[form_of({**spec, "law": law})], f"{label} ({law})"
    if set(spec) & set(usual := NAMED_LAWS[law].required) - set(form.required):
        ways = ", or ".join(" and ".join(way) for way in (usual, form.required))
        raise InputError(f"{label}: give either {ways}, not some of each.")
    if "low" in form.required and "min" in spec and "low" not in spec:
        raise InputError(f"{label}: its ends are called low and high. min and max only truncate a law.")
    checks.keys(label, spec, ["law", *form.required], [*form.optional, *BOUNDS, ZERO])
    checked: dict[str, Any] = {"law": law}
    for key in (key for key in (*form.parameters, *BOUNDS, ZERO) if key in spec):
        if key in LISTS:
            entries = checks.listed(f"{label}: {key}", spec[key], "[0.25, 0.75]")
            checked[key] = tuple(checks.number(f"{label}: each of its {key}", entry) for entry in entries)
        else:
            checked[key] = checks.number(f"{label}: {key}", spec[key])
    return checked


def describe_law(spec: Mapping[str, Any]) -> str:
    """A checked spec in words, such as "normal (mean 30, sd 7), cut to [15, 55]"."""
    written = {
        key: " ".join(map(checks.shown, value)) if key in LISTS else checks.shown(value)
        for key, value in spec.items()
    }
    listed = ", ".join(f"{key} {value}" for key, value in written.items() if key not in ("law", *BOUNDS))
    is_cut = any(bound in spec for bound in BOUNDS)
    cut = f", cut to [{written.get('min', '−∞')}, {written.get('max', '∞')}]" if is_cut else ""
    return f"{spec['law']} ({listed}){cut}"
