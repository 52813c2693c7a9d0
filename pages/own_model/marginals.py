"""One row for each input: its law, its parameters and a preview."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from shapley_core import InputError
from shapley_core.inputs.laws import NAMED_LAWS, ZERO, NamedLaw
from shapley_core.models.formulas import parse_number
from shapley_core.notation import nearest_word
from shapley_core.plots.colours import NEUTRAL, input_colour
from shapley_core.studies.document import require_input_names
from shapley_core.studies.fields import law_key
from shapley_core.studies.law_specs import BOUNDS, LISTS, build_law, checked_spec
from shapley_core.studies.pasted import pasted_numbers
from shapley_core.studies.preview import Preview, preview

from .draft import Draft

PART = "Inputs"
_TITLES = {key: form.title for key, form in NAMED_LAWS.items()}


def show(draft: Draft, used: Sequence[str]) -> tuple[list[str], dict[str, dict[str, Any]]]:
    """All the inputs in order, and the spec of each that has a valid one."""
    rows, names = draft.page.box("laws"), list(used)
    if not draft.is_program:
        draft.box("Inputs that the formula does not use", "unused", placeholder="Names, such as z1, z2")
        with draft.checking(PART):
            if extended := list(dict.fromkeys([*used, *draft.names("unused")])):
                require_input_names(extended)
                names = extended
    places = {name: place for place, name in enumerate(draft.names("order"))}
    names.sort(key=lambda name: places.get(name, len(places)))
    laws = {}
    # A constant has no row in the results, and so no colour.
    varying = [name for name in names if draft.is_program or not draft.is_constant(name)]
    for name in names:
        with rows, draft.page.holder("box", name=f"law-{name}", input=name), draft.checking(PART):
            laws[name] = _row(draft, name, input_colour(varying.index(name)) if name in varying else NEUTRAL)
    _notice_misspellings(draft, names)
    return names, laws


def _notice_misspellings(draft: Draft, names: Sequence[str]) -> None:
    """A slip in a name makes a new input, and leaves the law that was meant for it behind."""
    with_laws = dict.fromkeys(key.partition(".")[0] for key in draft.fields() if "." in key)
    orphans = [name for name in with_laws if name not in names]
    for name in names:
        if name not in with_laws and (meant := nearest_word(name, orphans)):
            draft.omissions.append(
                f"{name} is standard normal, as any new input is. The law given for {meant} is not used: "
                "if the two are one input, mend the formula."
            )


def spec_in(draft: Draft, name: str) -> dict[str, Any]:
    """One input's law as its row states it, or an `InputError`."""
    return _row(draft, name, NEUTRAL)


def _row(draft: Draft, name: str, colour: str) -> dict[str, Any]:
    box = partial(draft.box, resets=("set",))  # An edit wins over a drag that the page has yet to hear of.
    with draft.page.row("marginal"):
        form = NAMED_LAWS[draft.menu(name, law_key(name, "law"), _TITLES, "normal")]
        cuts = {end: "none" for end in BOUNDS if form.cuts or draft.get(law_key(name, end))}
        typed = {key: box(key, law_key(name, key), usual) for key, usual in form.required.items()}
        zeros = {ZERO: "none"} if draft.get(law_key(name, ZERO)) else {}
        for key, when_empty in {**form.optional, **cuts, **zeros}.items():
            typed[key] = box(key, law_key(name, key), placeholder=when_empty)
        try:
            spec = _spec(name, form, typed)
            shape = preview(build_law(name, spec))
        except InputError:
            draft.page.remark("no preview")  # It holds the place, so the boxes do not jump.
            raise
        moments = f"mean {_rounded(shape.mean, shape.sd)}\nsd {_rounded(shape.sd)}"
        draft.page.drawing(_sketch(shape, colour), "Shape of the law", moments, "law")
    return spec


def _spec(name: str, form: NamedLaw, typed: Mapping[str, str]) -> dict[str, Any]:
    spec: dict[str, Any] = {"law": form.law}
    for key, written in typed.items():
        if written.strip() or key in form.required:
            spec[key] = (pasted_numbers if key in LISTS else parse_number)(written, f"Input {name!r}: {key}")
    return checked_spec(name, spec)


def _sketch(shape: Preview, colour: str) -> str:
    """A drawing this small needs no Plotly, and a hundred of them stay quick."""
    points = " ".join(f"{2 + 96 * x:.1f},{23 - 21 * y:.1f}" for x, y in zip(shape.x, shape.y, strict=True))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 100 24">'
        f'<polyline points="2,23 {points} 98,23" fill="{colour}" fill-opacity="0.3" '
        f'stroke="{colour}" stroke-width="1.5" stroke-linejoin="round"/></svg>'
    )


def _rounded(value: float, spread: float = 0) -> str:
    value = 0 if abs(value) < 1e-9 * spread else value
    return (f"{value:,.0f}" if 1e4 <= abs(value) < 1e6 else f"{value:z.4g}").replace("-", "−")
