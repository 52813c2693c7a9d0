"""Whether numbers are exact, and how they were obtained."""

from dataclasses import dataclass

from ..estimates import Method, Precision
from ..results.indices import Indices, fitted_rows, half_widths
from ..routes.choice import ROUTES
from ..routes.closed_forms import CLOSED_FORM
from ..tables.methods.choice import TABLE_METHODS

_METHODS: dict[str, Method] = {CLOSED_FORM.name: CLOSED_FORM, **ROUTES, **TABLE_METHODS}


@dataclass(frozen=True)
class Provenance:
    """As text it reads "Estimated: 500 runs"."""

    precision: Precision
    detail: str = ""

    def __str__(self) -> str:
        return self.precision.capitalize() + (f": {self.detail}" if self.detail else "")


EXACT, ESTIMATED = Provenance("exact"), Provenance("estimated")


def method_of(result: Indices) -> Method:
    """A lesson may work out a result by a way of its own, which has only a name."""
    return _METHODS.get(result.method) or Method(name=result.method, label=result.method, account="")


def margin_in_words(margin: float) -> str:
    return "within 0.0001" if margin < 1e-4 else f"±{margin:.2g}"


def provenance(result: Indices, *, with_margin: bool = True) -> Provenance:
    """The margin is the largest among the Shapley effects."""
    method = method_of(result)
    parts = [method.label]
    if fitted_rows(result):
        parts.append(f"law fitted to {fitted_rows(result):,} rows")
    elif result.evaluations:
        parts.append(f"{result.evaluations:,} {method.unit}")
    if with_margin and result.precision != "exact":
        parts.append(margin_in_words(half_widths(result, "shapley").max()))
    return Provenance(result.precision, ", ".join(parts))
