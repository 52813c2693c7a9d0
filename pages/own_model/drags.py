"""A slider is one more way to fill in a form.

Its key is in the address only during a drag. The page then writes it into the form, so there is one state.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from shapley_core import InputError
from shapley_core.models.formulas.parameters import parameter_lines
from shapley_core.studies import variations
from shapley_core.studies.dependence import Dependence
from shapley_core.studies.fields import law_key, range_keys, typed
from shapley_core.studies.study import RHO, Study
from shapley_core.studies.variations import SET
from shapley_core.views import sliders
from shapley_core.views.tree import every_node

from . import dependence, marginals
from .draft import Draft


def write_numbers(draft: Draft) -> None:
    for key in [key for key in draft.page.values if key.startswith(SET)]:
        try:
            changes = _with_number(draft, key.removeprefix(SET))
        except InputError as error:
            changes = {}
            draft.page.warning(f"The slider stops here. {error}")
        draft.amend({**changes, key: None})


def _with_number(draft: Draft, name: str) -> dict[str, str]:
    """The range is written down too, or it would follow the value."""
    page, formula = draft.page, draft.get("formula")
    if name in (lines := parameter_lines(formula, ())):
        stated = lines[name].value
        value = sliders.value_of(page, name, stated)
        changes = {"formula": variations.with_number(Study(formula, {}), name, value).formula}
    else:
        owner, _, number = name.partition(".")
        key = law_key(owner, number or "value")
        spec = marginals.spec_in(draft.rehearsal(), owner)
        if not isinstance(spec.get(number or "value"), int | float):
            return {}
        stated = spec[number or "value"]
        changes = {key: typed(sliders.value_of(page, name, stated))}
        marginals.spec_in(draft.rehearsal(changes), owner)
    with suppress(InputError):  # A faulty range stays as it was typed.
        low, high = sliders.range_of(page, name, variations.usual_range(stated))
        changes |= zip(range_keys(name), (typed(min(low, stated)), typed(max(high, stated))), strict=True)
    return changes


def dependence_form(
    draft: Draft, names: Sequence[str], laws: Mapping[str, Mapping[str, Any]]
) -> tuple[Dependence, ...]:
    """As any drag leaves it."""
    if RHO in draft.page.values:
        stated = dependence.show(draft.rehearsal(), names)
        draft.amend(_with_rho(draft, Study(draft.get("formula"), laws, tuple(stated.values())), list(stated)))
    if RHO in draft.page.values:
        draft.page.remark("The slider has ρ at 0. These values are kept, so that their pattern comes back.")
    with draft.page.box() as drawn:
        blocks = dependence.show(draft, names)
    for node in every_node(drawn.nodes):
        node["resets"] = (RHO,)  # An edit wins over a drag that the page has yet to hear of.
    return tuple(blocks.values())


def _with_rho(draft: Draft, study: Study, numbers: Sequence[int]) -> dict[str, str | None]:
    changes: dict[str, str | None] = {RHO: None}
    with suppress(InputError):  # With no two inputs that vary, there is no slider.
        stated = variations.correlation(study)
        rho = draft.page.read_number(RHO, stated.value, -1, 1)
        if rho == 0 and stated.note:
            return {}
        for number, block in zip(numbers or [1], stated.vary(rho).dependence, strict=False):
            short = replace(block, pairs=tuple((a, b, round(value, 7)) for a, b, value in block.pairs))
            is_matrix = draft.get(f"by{number}") == "matrix"
            changes |= dependence.retyped(draft, number, short, as_matrix=is_matrix)
    return changes
