"""The home page: pick a function, β, ρ and a copula, and see the indices follow."""

from dataclasses import replace

import streamlit as st

from shapley_core import Indices, InputError
from shapley_core.cases import Case
from shapley_core.clouds import cloud_of
from shapley_core.explorer.setting import Setting
from shapley_core.explorer.snippet import python_snippet
from shapley_core.explorer.variations import pair_cloud
from shapley_core.plots import clouds, curves, shares

from .explorer_parts import comparisons, controls
from .parts import chart, downloads, frame, link, live, model_views, pin, text, views


def show() -> None:
    frame.title("Which input matters, when inputs are dependent?")
    left, right = st.columns([1, 3.1], gap="medium")
    with left:
        setting = controls.show()
    with right:
        try:
            _results(setting)
        except InputError as error:
            text.error(error)


def _results(setting: Setting) -> None:
    case = setting.case()
    result = model_views.solve(case)
    # Beside a pinned result, outlines would be a third thing to compare.
    independent = None if link.get(pin.KEY) else model_views.solve_independent(setting.independent().case())
    with st.container():
        _headline(setting, case, result, independent)
    more_clouds: dict[str, tuple[int, int]] = {}

    def large_cloud() -> None:
        more_clouds[model_views.CLOUD] = model_views.cloud(case, setting.shown_pair)

    view = views.open_one(
        {
            "rho": ("Against ρ", lambda: comparisons.against_rho(setting)),
            "beta": ("Against β", lambda: comparisons.against_beta(setting)),
            "copulas": ("Copulas", lambda: comparisons.across_copulas(setting)),
            "cloud": ("Cloud", large_cloud),
            "subsets": ("Subsets", lambda: views.origins(model_views.with_subsets(case, result))),
            "groups": ("Groups", lambda: model_views.groups(case, result)),
            "pairs": ("Pairs", lambda: views.interactions(model_views.with_subsets(case, result))),
            "proportional": (
                "Proportional",
                lambda: views.proportional(model_views.with_subsets(case, result)),
            ),
            "event": ("Event", lambda: model_views.event(case, result, setting.entry.threshold)),
            "convergence": ("Convergence", lambda: model_views.errors(case)),
            "numbers": ("Numbers", lambda: _numbers(setting, result, independent)),
        }
    )
    if setting.copula != "independent":
        _follow_rho(setting, independent, has_sweep=view == "rho", more_clouds=more_clouds)


def _pinned() -> tuple[Indices, str] | None:
    try:
        pinned = Setting.from_text(link.get(pin.KEY))
        return model_views.solve(pinned.case()), pinned.in_words()
    except InputError as error:
        text.warning(error)
        return None


def _headline(setting: Setting, case: Case, result: Indices, independent: Indices | None) -> None:
    if pinned := link.get(pin.KEY) and _pinned():
        before, after = st.columns(2)
        with before:
            pin.before(*pinned)
        with after:
            views.bars(result, independent)
            text.verdict(pin.change(pinned[0], result), result)
        return
    bars, cloud = st.columns([3, 1])
    with bars:
        views.bars(result, independent)
    with cloud:
        chart.show(
            clouds.point_cloud(cloud_of(case.inputs, setting.shown_pair, case.model), height=views.HEIGHT),
            "cloud",
            "Draws of two inputs",
        )
    views.headline(result, independent)


def _numbers(setting: Setting, result: Indices, independent: Indices | None) -> None:
    title = f"Shapley effects: {setting.entry.title}"
    downloads.numbers(result, title=title, facts=setting.facts(), seed=setting.seed, independent=independent)
    st.code(python_snippet(setting), language="python", wrap_lines=True)


def _follow_rho(
    setting: Setting, independent: Indices | None, *, has_sweep: bool, more_clouds: dict[str, tuple[int, int]]
) -> None:
    sweep = comparisons.sweep_over_rho(setting)

    def charts_at(rho: float) -> live.Charts:
        pairs = {"cloud": setting.shown_pair} | more_clouds
        charts = {
            key: clouds.point_cloud(pair_cloud(replace(setting, rho=rho), pair))
            for key, pair in pairs.items()
        }
        if has_sweep:
            charts["sweep"] = curves.sweep_marker(rho)
        return charts | {"shares": shares.share_bars(sweep.at(rho), independent)}

    live.follow("rho", sweep.values, charts_at)
