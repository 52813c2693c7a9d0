"""Views that need the model as well as its result, because they ask a further question of it."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from threading import Lock

from cachetools import LRUCache, cached

from ..arrays import Progress
from ..errors import InputError
from ..inputs.clouds import cloud_of
from ..notation import pretty
from ..plots import clouds, curves, shares
from ..plots.freezing import freezing_bars
from ..plots.subsets import MAX_DRAWN_PLAYERS
from ..reporting import narration
from ..reporting.freezing import DEFINITION, advice_sentence, freezing_provenance
from ..reporting.provenance import ESTIMATED
from ..results.indices import Indices, half_widths, varying
from ..studies.answers import answer, for_subsets
from ..studies.convergence import Convergence, convergence
from ..studies.freezing import Advice, advice
from ..studies.study import RHO, Study
from . import downloads, result_views
from .page import Page

_COMPARE = "compare"


def solve(
    page: Page,
    study: Study,
    label: str = "Computing the indices",
    method: str = "auto",
    *,
    draw_so_far: Callable[[], None] | None = None,
) -> Indices:
    """With progress, and the server's cap on runs."""
    if (study.budget or 0) > page.host.limits.runs:
        raise InputError(f"This server allows {page.host.limits.runs:,} model runs, not {study.budget:,}.")
    with page.working(label, draw_so_far) as progress:
        return answer(study, progress, method)


def independent_switch(page: Page) -> None:
    page.choices("Compare", _COMPARE, {"independent": "If independent"}, style="pills", hides_label=True)


def solve_independent(page: Page, study: Study) -> Indices | None:
    """None unless `independent_switch` is on, or if the model fails without the dependence."""
    if page.get(_COMPARE) != "independent" or not study.dependence:
        return None
    try:
        return solve(page, replace(study.as_known(), dependence=()), "Computing without dependence")
    except InputError:
        return None


def with_subsets(page: Page, study: Study, result: Indices) -> Indices:
    """The result if it has a good val(u) for every subset, or else one that does."""
    if len(result.names) > MAX_DRAWN_PLAYERS or not (closer := for_subsets(result)):
        return result
    budget, method = closer
    return solve(
        page, replace(study, budget=min(budget, page.host.limits.runs)), "Sampling every subset", method
    )


def cloud(page: Page, study: Study, default: tuple[int, int], titles: Mapping[str, str]) -> None:
    """Any two inputs against each other. A sideways drag moves ρ, where the page has that slider."""
    names = tuple(study.laws)
    if len(names) < 2:
        raise InputError("A point cloud needs two inputs.")
    controls, figure = page.columns([1, 4])
    with controls:
        pair = (
            result_views.pick_input(page, "Across", "x", names, default[0]),
            result_views.pick_input(page, "Up", "y", names, default[1]),
        )
    drawn = cloud_of(study.inputs(), pair, study.model())
    with figure:
        points = clouds.point_cloud(drawn, titles=titles, height=400)
        page.chart("large-cloud", points, "Draws of two inputs", scrubs=RHO)
    page.sentence(narration.cloud_summary(drawn), ESTIMATED)


def groups(page: Page, study: Study, result: Indices) -> None:
    names = tuple(study.laws)
    options = result_views.by_position(names)
    controls, figure = page.columns([1, 3])
    with controls:
        first = page.choices("First group", "group1", options, list(options)[:2])
        second = page.choices("Second group", "group2", options)
    members = [tuple(names[int(at) - 1] for at in group) for group in (first, second) if group]
    named = {" + ".join(map(pretty, group)): group for group in members}
    grouped = solve(page, replace(study, groups=named))
    with figure:
        result_views.bars(page, grouped, name="groups")
    page.verdict(narration.group_summary(named, grouped, result), grouped)
    page.prose(
        "Prefer **groups** when inputs are measured or controlled together, or are so dependent that a split "
        "between them means little. A group is one player, so its share need not be the sum of its members'."
    )


def _threshold(page: Page, study: Study, usual: float | None) -> float:
    if study.threshold is not None:
        page.remark("The threshold is the one under Settings.")
        return study.threshold
    median, tenth, hundredth = (study.output_quantile(probability) for probability in (0.5, 0.9, 0.99))
    usual = tenth if usual is None else usual
    return page.quantity("Event: Y above", "above", min(median, usual), max(hundredth, usual), usual)


def event(page: Page, study: Study, usual: float | None, result: Indices) -> None:
    """Target Shapley effects, beside those of the output in ``result``.

    Unless the study has a threshold, a slider starts at ``usual``, or else at the output's top tenth.
    """
    controls, place = page.columns([1, 3])
    with controls:
        level = _threshold(page, study, usual)
    # Most runs miss the event, so it needs more of them than the output does.
    target = solve(
        page, replace(study, threshold=level, budget=study.budget or 2**20), "Computing the event's indices"
    )
    series = {f"Of the event Y > {level:.10g}": target.shapley, "Of Y itself": result.shapley}
    margins = [half_widths(one, "shapley") for one in (target, result)]
    figure = shares.compared_bars(
        result.names,
        series,
        margins=margins,
        shown=varying(result),
        height=result_views.HEIGHT,
        title="Shapley effect",
    )
    page.caption += target.notes
    with place:
        page.chart("event", figure, "Target Shapley effects")
    page.verdict(narration.largest_change(result, target.shapley, margins[0]), target)
    page.prose(
        "Prefer **target Shapley effects** when what matters is whether the output passes a limit, as in a "
        "flood or a failure. The inputs that drive the tail need not be those that drive the variance."
    )


@cached(LRUCache(32), key=lambda study, progress: study.cache_key(), lock=Lock())
def _convergence(study: Study, progress: Progress) -> Convergence:
    return convergence(study, progress)


def errors(page: Page, study: Study) -> None:
    with page.working("Trying every route") as progress:
        found = _convergence(study, progress)
    figure = curves.error_curves(found.curves, "Shapley RMSE", height=result_views.HEIGHT)
    page.chart("convergence", figure, "Error against model runs for each route")
    page.sentence(narration.convergence_summary(found), ESTIMATED)
    for doubt in found.reference.warnings:
        page.warning(doubt)


@cached(LRUCache(256), key=lambda study, progress: study.cache_key(), lock=Lock())
def _advice(study: Study, progress: Progress) -> Advice:
    return advice(study, progress)


def freezing(page: Page, study: Study, result: Indices, titles: Mapping[str, str] = {}) -> None:
    with page.working("Fixing each input") as progress:
        found = _advice(study, progress)
    figure = freezing_bars(found.each, result, height=result_views.HEIGHT - 20, titles=titles)
    page.chart("freezing", figure, "The cost of fixing each input, beside its total index")
    page.sentence(advice_sentence(found, result), freezing_provenance(found.each))
    for doubt in found.each.warnings:
        if doubt not in result.warnings:
            page.warning(doubt)
    page.prose(f"**Which inputs can I fix?** {DEFINITION}")


def numbers(
    page: Page,
    study: Study,
    result: Indices,
    independent: Indices | None,
    title: str,
    titles: Mapping[str, str] = {},
    **more: str,
) -> None:
    """``more`` has further lines for the report, to stand under the model."""
    of_model = {"independent": independent, "ignored": study.ignored(), "titles": titles, "study": study}
    downloads.numbers(
        page, result, title=title, facts={"Model": ""} | more | study.facts(), seed=study.seed, **of_model
    )
