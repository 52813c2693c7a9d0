"""Views that need the model as well as its result, because they ask a further question of it."""

from collections.abc import Mapping
from dataclasses import replace
from threading import Lock

from cachetools import LRUCache, cached

from shapley_core import Indices, InputError
from shapley_core.arrays import Progress
from shapley_core.notation import pretty
from shapley_core.plots import clouds, curves, shares
from shapley_core.plots.freezing import freezing_bars
from shapley_core.plots.subsets import MAX_DRAWN_PLAYERS
from shapley_core.reporting import narration
from shapley_core.reporting.freezing import DEFINITION, advice_sentence, freezing_provenance
from shapley_core.reporting.provenance import ESTIMATED
from shapley_core.results.indices import half_widths
from shapley_core.studies.answers import answer, draft, for_subsets, remembered
from shapley_core.studies.clouds import cloud_of
from shapley_core.studies.convergence import Convergence, convergence
from shapley_core.studies.freezing import Advice, advice
from shapley_core.studies.study import Study

from . import caption, chart, downloads, frame, jobs, limits, link, live, scene, text, views
from .scene import st


def solve(study: Study, label: str = "Computing the indices", method: str = "auto") -> Indices:
    """With progress, turns and the server's cap on runs."""
    if (study.budget or 0) > limits.current().runs:
        raise InputError(f"This server allows {limits.current().runs:,} model runs, not {study.budget:,}.")
    if scene.is_draft():
        with jobs.turn(label, background=method != "auto" or study.threshold is not None) as progress:
            progress(0)
            lighter = replace(study, budget=(study.budget or 0) // 4 or None)
            return draft(study, progress) if method == "auto" else answer(lighter, progress, method)
    with jobs.turn(label) as progress:
        return answer(study, progress, method)


def solve_independent(study: Study) -> Indices | None:
    """None if the model fails without the dependence. A drag of ρ keeps the page's own, with no draft."""
    study = replace(study, dependence=())
    try:
        return remembered(study) or solve(study, "Computing without dependence")
    except InputError:
        return None


def with_subsets(study: Study, result: Indices) -> Indices:
    """The result if it has a good val(u) for every subset, or else one that does."""
    if len(result.names) > MAX_DRAWN_PLAYERS or not (closer := for_subsets(result)):
        return result
    budget, method = closer
    return solve(replace(study, budget=min(budget, limits.current().runs)), "Sampling every subset", method)


def cloud(study: Study, default: tuple[int, int], titles: Mapping[str, str]) -> None:
    """Any two inputs against each other."""
    names = tuple(study.laws)
    if len(names) < 2:
        raise InputError("A point cloud needs two inputs.")
    controls, figure = st.columns([1, 4])
    with controls:
        pair = (
            views.pick_input("Across", "x", names, default[0]),
            views.pick_input("Up", "y", names, default[1]),
        )
    drawn = cloud_of(study.inputs(), pair, study.model())
    with figure:
        chart.show(clouds.point_cloud(drawn, titles=titles, height=400), "large-cloud", "Draws of two inputs")
    text.sentence(narration.cloud_summary(drawn), ESTIMATED)


def groups(study: Study, result: Indices) -> None:
    names = tuple(study.laws)
    options = views.by_position(names)
    controls, figure = st.columns([1, 3])
    with controls:
        first = link.choices("First group", "group1", options, list(options)[:2])
        second = link.choices("Second group", "group2", options)
    members = [tuple(names[int(at) - 1] for at in group) for group in (first, second) if group]
    named = {" + ".join(map(pretty, group)): group for group in members}
    grouped = solve(replace(study, groups=named))
    with figure:
        views.bars(grouped, key="groups")
    text.verdict(narration.group_summary(named, grouped, result), grouped)
    frame.prose(
        "Prefer **groups** when inputs are measured or controlled together, or are so dependent that a split "
        "between them means little. A group is one player, so its share need not be the sum of its members'."
    )


def _threshold(study: Study, usual: float | None) -> float:
    if study.threshold is not None:
        text.remark("The threshold is the one under Settings.")
        return study.threshold
    median, tenth, hundredth = (study.output_quantile(probability) for probability in (0.5, 0.9, 0.99))
    usual = tenth if usual is None else usual
    return live.quantity("Event: Y above", "above", min(median, usual), max(hundredth, usual), usual)


def event(study: Study, usual: float | None, result: Indices) -> None:
    """Target Shapley effects, beside those of the output in ``result``.

    Unless the study has a threshold, a slider starts at ``usual``, or else at the output's top tenth.
    """
    controls, place = st.columns([1, 3])
    with controls:
        level = _threshold(study, usual)
    # Most runs miss the event, so it needs more of them than the output does.
    target = solve(
        replace(study, threshold=level, budget=study.budget or 2**20), "Computing the event's indices"
    )
    series = {f"Of the event Y > {level:.10g}": target.shapley, "Of Y itself": result.shapley}
    margins = [half_widths(one, "shapley") for one in (target, result)]
    figure = shares.compared_bars(
        result.names, series, margins=margins, height=views.HEIGHT, title="Shapley effect"
    )
    caption.add(*target.notes)
    with place:
        chart.show(figure, "event", "Target Shapley effects")
    text.verdict(narration.largest_change(result.names, result.shapley, target.shapley), target)
    frame.prose(
        "Prefer **target Shapley effects** when what matters is whether the output passes a limit, as in a "
        "flood or a failure. The inputs that drive the tail need not be those that drive the variance."
    )


@cached(LRUCache(32), key=lambda study, progress: study.cache_key(), lock=Lock())
def _convergence(study: Study, progress: Progress) -> Convergence:
    return convergence(study, progress)


def errors(study: Study) -> None:
    with jobs.turn("Trying every route", background=True) as progress:
        found = _convergence(study, progress)
    figure = curves.error_curves(found.curves, "Shapley RMSE", height=views.HEIGHT)
    chart.show(figure, "convergence", "Error against model runs for each route")
    text.sentence(narration.convergence_summary(found), ESTIMATED)
    for doubt in found.reference.warnings:
        text.warning(doubt)


@cached(LRUCache(256), key=lambda study, progress: study.cache_key(), lock=Lock())
def _advice(study: Study, progress: Progress) -> Advice:
    return advice(study, progress)


def freezing(study: Study, result: Indices, titles: Mapping[str, str] = {}) -> None:
    with jobs.turn("Fixing each input", background=True) as progress:
        found = _advice(study, progress)
    figure = freezing_bars(found.each, result, height=views.HEIGHT - 20, titles=titles)
    chart.show(figure, "freezing", "The cost of fixing each input, beside its total index")
    text.sentence(advice_sentence(found, result), freezing_provenance(found.each))
    for doubt in found.each.warnings:
        if doubt not in result.warnings:
            text.warning(doubt)
    frame.prose(f"**Which inputs can I fix?** {DEFINITION}")


def numbers(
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
        result, title=title, facts={"Model": ""} | more | study.facts(), seed=study.seed, **of_model
    )
