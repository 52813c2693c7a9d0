"""Blocks of dependent inputs: by pairs, by a pasted matrix, or by one value for all pairs."""

from collections.abc import Sequence
from typing import Any

from shapley_core.inputs.families import FAMILIES, TITLES
from shapley_core.models.formulas import parse_number
from shapley_core.notation import listing
from shapley_core.studies.dependence import Dependence, ImpossibleCorrelations, dependence_from
from shapley_core.studies.document import require_separate
from shapley_core.studies.fields import MAX_BLOCKS, MAX_PAIRS, block_fields, pair_keys
from shapley_core.studies.pasted import pasted_matrix, with_names

from .draft import Draft

PART = "Dependence"
_COPULAS = {"": "None"} | TITLES
_MEASURES = {"parameter": "Copula parameter", "spearman": "Spearman's ρ", "kendall": "Kendall's τ"}
_WAYS = {"pairs": "Pairs", "matrix": "Matrix", "value": "One value"}
_WITH_THETA = [family.title for family in FAMILIES.values() if not family.is_elliptical]
_MEASURE_HELP = (
    "Spearman's and Kendall's are rank correlations, and mean the same for every copula. The Gaussian "
    "copula's parameter is the Pearson correlation of the normal scores, which is that of the inputs only if "
    f"they are normal. The parameter of {listing(_WITH_THETA)} is their θ."
)


def show(draft: Draft, names: Sequence[str]) -> dict[int, Dependence]:
    """By their numbers in the form."""
    blocks: dict[int, Dependence] = {}
    chosen = [number for number in range(2, MAX_BLOCKS + 1) if draft.get(f"copula{number}")]
    for number in range(1, min(max(chosen, default=1) + 1, MAX_BLOCKS) + 1):
        with draft.page.box("block"), draft.checking(PART):
            if spec := _spec(draft, number, names):
                block = dependence_from(spec, names, f"Block {number}")
                require_separate(blocks | {number: block})
                blocks[number] = block
                _check_possible(draft, number, block, is_matrix="matrix" in spec)
    return blocks


def _spec(draft: Draft, number: int, names: Sequence[str]) -> dict[str, Any] | None:
    """None for a block that joins nothing yet."""
    with draft.page.row("fields"):
        label, default = ("Copula", "gaussian") if number == 1 else (f"Copula of block {number}", "")
        family = draft.menu(label, f"copula{number}", _COPULAS, default)
        if not family:
            return None
        measure = draft.menu("Stated as", f"measure{number}", _MEASURES, "parameter", help=_MEASURE_HELP)
        way = draft.menu("Entered by", f"by{number}", _WAYS, "pairs")
        df = draft.box("Degrees of freedom", f"df{number}", "4") if FAMILIES[family].has_df else None
    is_theta = measure == "parameter" and not FAMILIES[family].is_elliptical
    label = "Copula parameter θ" if is_theta else _MEASURES[measure]
    stated = {"pairs": _pairs, "matrix": _matrix, "value": _one_value}[way](draft, number, names, label)
    if stated is None:
        return None
    freedom = {} if df is None else {"df": parse_number(df, "The number of degrees of freedom")}
    return {"copula": family, "measure": measure, **freedom, **stated}


def _pairs(draft: Draft, number: int, names: Sequence[str], label: str) -> dict[str, Any] | None:
    rows = [pair_keys(number, row) for row in range(1, MAX_PAIRS + 1)]
    pairs = []
    for place, row in enumerate(draft.rows_in_use(rows)):
        keys, is_later = rows[row - 1], place > 0
        with draft.page.row("fields"):
            first = draft.input_menu("Input", keys[0], names, hides_label=is_later)
            second = draft.input_menu("With input", keys[1], names, hides_label=is_later)
            value = draft.box(label, keys[2], hides_label=is_later)
            draft.remove_button(keys)
        if gone := [name for name in (first, second) if name and name not in names]:
            draft.page.remark(f"This pair is left out, as {gone[0]} is no longer an input.")
            if len(gone) == 1:  # With both gone it is another model; with one, it may be a slip.
                draft.omit(f"The dependence of {first} and {second} is left out: there is no {gone[0]}.")
        elif first and second and value.strip():
            with draft.checking(PART):
                pairs.append([first, second, parse_number(value, f"The value for {first} and {second}")])
        elif first or second or value:
            draft.await_more("This pair counts once it has two inputs and a value.", has_begun=True)
    return {"pairs": pairs} if pairs else None


def _matrix(draft: Draft, number: int, names: Sequence[str], label: str) -> dict[str, Any] | None:
    pasted = draft.box(
        f"{label} of each pair",
        f"matrix{number}",
        lines=7,
        placeholder="Paste it from a spreadsheet, or type a triangle. Missing names are filled in.\n"
        f"{' '.join([*names, 'a', 'b'][:2])}\n1\n0.5 1",
    )
    if not pasted.strip():
        draft.page.remark("This block counts once it has a matrix.")
        return None
    inputs, matrix = pasted_matrix(pasted, names)
    # The inputs' order follows the formula, so only names can keep each correlation with its pair.
    if (named := with_names(pasted, inputs)) != pasted and len(inputs) > 1:
        draft.page.amend({f"matrix{number}": named})
    return {"inputs": inputs, "matrix": matrix}


def _one_value(draft: Draft, number: int, names: Sequence[str], label: str) -> dict[str, Any] | None:
    with draft.page.row("fields"):
        inputs = draft.inputs_menu("Among", f"among{number}", names, f"Dependence block {number}")
        value = draft.box(label, f"value{number}")
    if len(inputs) < 2 or not value.strip():
        remark = "This block counts once it has two or more of the inputs, and a value."
        draft.await_more(remark, has_begun=bool(inputs or value))
        return None
    return {"inputs": inputs, "value": parse_number(value, "The value")}


def _check_possible(draft: Draft, number: int, block: Dependence, *, is_matrix: bool) -> None:
    try:
        block.copula()
    except ImpossibleCorrelations:
        with draft.checking(PART):
            raise ImpossibleCorrelations(block.why_impossible()) from None
        _offer_nearest(draft, number, block, is_matrix=is_matrix)
    else:
        if translation := block.translation():
            draft.page.remark(translation)


def _offer_nearest(draft: Draft, number: int, block: Dependence, *, is_matrix: bool) -> None:
    nearest = block.nearest()
    changes = [
        (f"{first} and {second}", f"{old:g}", f"{new:g}")
        for first, second, old, new in block.changes_to(nearest)
    ]
    draft.page.table(["Pair", "As stated", "Nearest valid"], changes, "The nearest valid values")
    mended = retyped(draft, number, nearest, as_matrix=is_matrix)
    draft.page.button("Use the nearest valid values", mended, style="primary")


def retyped(draft: Draft, number: int, block: Dependence, *, as_matrix: bool) -> dict[str, str]:
    """The changes that make the form state this block."""
    emptied = {key: "" for row in range(1, MAX_PAIRS + 1) for key in pair_keys(number, row) if draft.get(key)}
    return emptied | block_fields(number, block, as_matrix=as_matrix)
