"""val(u) from a regression on curves and their products, corrected for overfitting."""

import numpy as np
from scipy.spatial import cKDTree

from ...arrays import Array, Players, Progress
from ...errors import InputError
from ...estimates import ValueTable, effective_count
from ..sample import Sample
from .blocks import deviations
from .chains import Plan
from .method import TableMethod
from .regression import LEAST_RIDGE, Regressions
from .search import extend
from .stages import stage
from .starting_terms import starting_terms
from .terms import Terms

_RIDGE = 1e-7
_ROWS_FOR_NEIGHBOURS = 5_000
_NEIGHBOURS = 3
_FEWEST_FOR_A_CURVE = 20
_FEW_OF_THE_ROWS, _ROWS_TO_LEARN = (0.03, 0.08), 100


def fewest_rows(sample: Sample) -> int:
    """Half as many will do if each is replicated, which tells the noise."""
    return max(40, 8 * len(sample.columns)) // (2 if 2 * sample.points <= len(sample) else 1)


def finds_curves(sample: Sample, players: Players) -> bool:
    """Whether rows that are too few for a free search still show a curve or an interaction beyond doubt."""
    if sample.points < max(_FEWEST_FOR_A_CURVE, 3 * sum(column.slopes for column in sample.columns)):
        return False
    terms, bases, _ = starting_terms(sample)
    # Terms that the fit would start with have to prove themselves here, like any other.
    straight = sum(len(basis.trend) for basis in bases)
    del terms.terms[straight:]
    extend(terms, bases, players, np.random.default_rng(0), lambda done: None)
    return len(terms) > straight


def _values(
    sample: Sample, players: Players, plan: Plan, random: np.random.Generator, progress: Progress
) -> tuple[ValueTable, list[str]]:
    rows = len(sample)
    if sample.points < fewest_rows(sample) and not finds_curves(sample, players):
        raise InputError(
            f"{sample.points} distinct rows are too few for the flexible method, which needs "
            f"{fewest_rows(sample)} for these inputs. Use the linear method, or the exact one if the rows "
            "are the whole population."
        )
    terms, bases, warnings = starting_terms(sample)
    extend(terms, bases, players, random, stage(progress, 0, 0.35))
    # A ridge on the straight lines would hide a small difference between two large columns.
    lines = {((column, curve),) for column, basis in enumerate(bases) for curve in basis.trend}
    ridge = np.array([LEAST_RIDGE if term in lines else _RIDGE for term in terms.terms])
    regressions = Regressions(terms, players, ridge, stage(progress, 0.35, 0.4))
    errors = regressions.errors(plan.chains, stage(progress, 0.4, 0.98), links=True, rows=rows)
    held_out, linked = errors.held_out.sum(axis=0) / rows, errors.linked.sum(axis=0) / rows
    # k terms fitted to n rows shrink the error on those rows by 1 − k/n, and swell it on others by the
    # inverse, so the geometric mean is the error of a fit that had no noise to learn.
    fair = np.sqrt(errors.training * held_out)
    losses = np.where(linked < fair, errors.linked, errors.held_out)
    left = np.minimum(fair, linked)
    # Scored like this, the mean alone leaves n / (n − 1) of the variance. Dividing makes val(∅) = 0.
    values = 1 - left / (1 + sample.mean_error)
    subsets = plan.subsets
    informed = subsets @ regressions.needs.any(axis=0)
    everything = subsets.all(axis=1).argmax()
    residuals = regressions.residuals(min(rows, _ROWS_FOR_NEIGHBOURS))
    missed, unexplained = _missed_share(terms, residuals), float(left[everything])
    # `missed` is what neighbouring rows have in common. They are some way apart, so allow twice that.
    slack = min(max(2 * missed, _unlearnt(residuals, rows, unexplained)), 1.1 * unexplained)
    slack += 1 / sample.effective_rows
    if missed > 0.02:
        warnings.append(
            f"Rows with similar inputs have similar errors, so the fit misses a pattern worth {missed:.0%} "
            "of the variance or more. It is counted as unexplained, and the intervals are wider for it."
        )
    return ValueTable(values * informed, deviations(sample, losses, rows) * informed, slack), warnings


def _unlearnt(residuals: Array, rows: int, unexplained: float) -> float:
    """Errors that lie in a few rows may be a corner or a peak that too few rows were in, and not noise."""
    part = effective_count(residuals**2 + 1e-100) / len(residuals)  # For normal noise it is a third.
    doubt = np.interp(part, _FEW_OF_THE_ROWS, (1, 0)) * min(_ROWS_TO_LEARN / (part * rows), 1)
    return float(doubt * unexplained * min(2 * (1 - unexplained) ** 2, 1))


def _missed_share(terms: Terms, residuals: Array) -> float:
    """The share of Var Y that the residuals of neighbouring rows have in common, if beyond chance."""
    # The rows of one unit have their errors in common in any case.
    rows = np.sort(np.unique(terms.sample.units[: len(residuals)], return_index=True)[1])
    if len(rows) <= _NEIGHBOURS:
        return 0.0
    uses = np.bincount([column for term in terms.terms for column, _ in term], minlength=len(terms.curves))
    axes = []
    # Neighbours mean little in many dimensions, so keep the columns that the fit needed most.
    for index in np.argsort(-uses, kind="stable")[:6]:
        curves = terms.curves[index]
        position = curves.position[rows]
        axes.append(position if terms.sample.columns[index].is_text else position / len(curves.mass))
    # Among ties the tree would hand every row the same few neighbours.
    points = np.column_stack([*axes, np.linspace(0, 1e-6, len(rows))])
    weighted = residuals[rows] * np.sqrt(terms.sample.weights[rows])
    nearest = cKDTree(points).query(points, k=_NEIGHBOURS + 1)[1][:, 1:]
    # Neighbours are often mutual, which counts a product twice.
    shared = [_beyond_chance(weighted * weighted[nearest].mean(axis=1), 2.5 * np.sqrt(2))]
    # A fine pattern in one column shows only between rows that are next to each other in that column.
    for curves in terms.curves:
        along = weighted[np.argsort(curves.position[rows], kind="stable")]
        shared.append(_beyond_chance(along[1:] * along[:-1], 4))
    return max(shared)


def _beyond_chance(products: Array, standard_errors: float) -> float:
    mean = float(products.mean())
    return mean if mean > standard_errors * products.std() / np.sqrt(len(products)) else 0.0


METHOD = TableMethod(
    name="flexible",
    label="flexible regression",
    account="val(u) was estimated by flexible regression of the output on u.",
    values=_values,
    most_players=12,
    summary="curves and interactions",
)
