"""A study as the fields of a draft. The keys are in people's links, so they must not change."""

from collections.abc import Mapping
from decimal import Decimal
from math import pi
from typing import Any
from urllib.parse import unquote

from ..models.formulas import inputs_in
from .dependence import Dependence, spec_of
from .law_specs import LISTS, form_of
from .study import Study

BLANK = "blank"
MAX_BLOCKS, MAX_PAIRS, MAX_GROUPS = 50, 30, 100
#: A fit: each input with its law, as in "a:normal,b:gamma"; the number of rows; and the strongest pair's ρ.
FITTED_LAWS, FITTED_ROWS, FITTED_RHO = "fitted-laws", "fitted-rows", "fitted-rho"


def law_key(name: str, parameter: str) -> str:
    return f"{name}.{parameter}"


def pair_keys(block: int, row: int) -> tuple[str, str, str]:
    return f"pair{block}-{row}a", f"pair{block}-{row}b", f"pair{block}-{row}"


def group_keys(row: int) -> tuple[str, str]:
    return f"name{row}", f"members{row}"


def range_keys(name: str) -> tuple[str, str]:
    return f"low-{name}", f"high-{name}"


def column_id(name: str) -> str:
    """A list in an address has commas between its ids."""
    return name.replace("%", "%25").replace(",", "%2C")


def columns_in(ids: str) -> list[str]:
    """The names in a list of such ids."""
    return [unquote(id_) for id_ in ids.split(",") if id_]


def typed(value: float) -> str:
    """The shortest text that reads back as exactly this number."""
    if abs(value) == pi:
        return "pi" if value > 0 else "-pi"
    plain = repr(value).removesuffix(".0")
    scientific = f"{Decimal(plain).normalize():e}".replace("+", "")
    return min(plain, scientific, key=len) if abs(value) >= 1e7 else plain


def fields_of(study: Study) -> dict[str, str]:
    used = inputs_in(study.formula, list(study.laws)) if study.formula else study.laws
    fields = {
        "title": study.title,
        "formula": study.formula,
        "model": "" if study.formula else "program",
        "inputs": "" if study.formula else ", ".join(study.laws),
        "output": study.output,
        "order": ",".join(study.laws),
        "unused": ", ".join(name for name in study.laws if name not in used),
        "e": "constant" if "e" in used and "e" not in study.laws else "",
        "threshold": "" if study.threshold is None else typed(study.threshold),
        "budget": str(study.budget or ""),
        "seed": str(study.seed or ""),
        "runs": str(study.program.runs or ""),
        "outputs": ",".join(map(column_id, study.program.outputs)),
        "failed": study.program.failed,
    }
    for name, spec in study.laws.items():
        fields |= law_fields(name, spec)
    if fit := study.fit:
        families = ",".join(f"{name}:{form_of(study.laws[name])}" for name in fit.marginals)
        fields |= {FITTED_LAWS: families, FITTED_ROWS: str(fit.rows), FITTED_RHO: typed(fit.rho)}
    for number, block in enumerate(study.dependence, 1):
        fields |= block_fields(number, block)
    for row, (group, inside) in enumerate(study.groups.items(), 1):
        fields |= zip(group_keys(row), (group, ",".join(inside)), strict=True)
    for name, ends in study.sliders.items():
        fields |= zip(range_keys(name), map(typed, ends), strict=True)
    return {key: value for key, value in fields.items() if value}


def law_fields(name: str, spec: Mapping[str, Any]) -> dict[str, str]:
    numbers = {key: value if key in LISTS else [value] for key, value in spec.items() if key != "law"}
    written = {law_key(name, key): ", ".join(map(typed, values)) for key, values in numbers.items()}
    return {law_key(name, "law"): form_of(spec), **written}


def as_address(study: Study) -> dict[str, str]:
    """The parameters that open this study on the page."""
    return {"start": BLANK, **fields_of(study)}


def block_fields(number: int, block: Dependence, *, as_matrix: bool = False) -> dict[str, str]:
    """As pairs where they say everything, since those are the easiest to edit."""
    fields = {f"copula{number}": block.family, f"measure{number}": block.measure}
    if block.df is not None:
        fields[f"df{number}"] = typed(block.df)
    value = block.common_value
    is_one_pair = len(block.inputs) == 2 and bool(block.pairs)
    if value is not None and not as_matrix and not is_one_pair:
        return fields | {
            f"by{number}": "value",
            f"among{number}": ",".join(block.inputs),
            f"value{number}": typed(value),
        }
    if not as_matrix and (is_one_pair or ("inputs" not in spec_of(block) and len(block.pairs) < MAX_PAIRS)):
        for row, (first, second, stated) in enumerate(block.pairs, 1):
            fields |= zip(pair_keys(number, row), (first, second, typed(stated)), strict=True)
        return fields | {f"by{number}": "pairs"}
    rows = [" ".join(map(typed, row[: at + 1])) for at, row in enumerate(block.matrix().tolist())]
    return fields | {f"by{number}": "matrix", f"matrix{number}": "\n".join([" ".join(block.inputs), *rows])}
