"""The slider for ρ, which is one more way to fill in the form of the dependence.

Its key is in the address only during a drag. The page then writes it into the form, so there is one state.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from shapley_core import InputError
from shapley_core.studies import variations
from shapley_core.studies.dependence import Dependence
from shapley_core.studies.study import Study
from shapley_core.views.page import Page
from shapley_core.views.tree import every_node

from . import dependence
from .draft import Draft

KEY = "rho"
_DECIMALS = 4


def form(draft: Draft, names: Sequence[str], laws: Mapping[str, Mapping[str, Any]]) -> tuple[Dependence, ...]:
    """The form of the dependence, as any drag leaves it."""
    if KEY in draft.page.values:
        typed = dependence.show(draft.rehearsal(), names)
        draft.amend(_dragged(draft, Study("", laws, tuple(typed.values())), list(typed)) | {KEY: None})
    with draft.page.box() as drawn:
        blocks = dependence.show(draft, names)
    for node in every_node(drawn.nodes):
        node["resets"] = (KEY,)  # An edit wins over a drag that the page has yet to hear of.
    return tuple(blocks.values())


def _dragged(draft: Draft, study: Study, numbers: Sequence[int]) -> dict[str, str | None]:
    changes: dict[str, str | None] = {}
    with suppress(InputError):  # With no two inputs that vary, there is no slider.
        typed = variations.correlation(study)
        dragged = typed.vary(draft.page.read_number(KEY, typed.value, -1, 1))
        for number, block in zip(numbers or [1], dragged.dependence, strict=False):
            short = replace(block, pairs=tuple((a, b, round(value, 7)) for a, b, value in block.pairs))
            changes |= dependence.retyped(
                draft, number, short, as_matrix=draft.get(f"by{number}") == "matrix"
            )
    return changes


def slider(page: Page, study: Study) -> None:
    with suppress(InputError):
        typed = variations.correlation(study)
        page.slider(typed.title, KEY, -1, 1, None, value=round(typed.value, _DECIMALS))
