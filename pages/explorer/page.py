"""The home page: pick a function, β, ρ and a copula, and see the indices follow."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial

from shapley_core import Indices, InputError
from shapley_core.models.formulas import parse_number
from shapley_core.plots import clouds, curves, shares
from shapley_core.studies.clouds import cloud_of
from shapley_core.studies.study import Study
from shapley_core.teaching.explorer.setting import Setting
from shapley_core.teaching.explorer.snippet import python_snippet
from shapley_core.teaching.explorer.variations import pair_cloud

from ..parts import address, caption, chart, frame, link, live, model_views, pin, text, views
from ..parts.scene import st
from . import comparisons, controls


def show() -> None:
    frame.title("Which input matters, when inputs are dependent?")
    left, right = st.columns([1, 3.1], gap="medium")
    with left:
        setting = controls.show()
    caption.start(*setting.caption())
    with right:
        _results(setting)


def _results(setting: Setting) -> None:
    study = setting.study()
    result = independent = None
    with st.container():
        try:
            result = model_views.solve(study)
            # Beside a pinned result, outlines would be a third thing to compare.
            if not address.get(pin.KEY):
                independent = model_views.solve_independent(setting.independent().study())
            _headline(setting, study, result, independent)
        except InputError as error:
            # The curves and the cloud do not need this point's shares, and show the way to some that exist.
            with _beside_the_cloud(setting, study):
                text.error(error)
    more_clouds: dict[str, tuple[int, int]] = {}

    def large_cloud() -> None:
        more_clouds[model_views.CLOUD] = model_views.cloud(study, setting.shown_pair)

    def of_result(view: Callable[[Indices], None]) -> Callable[[], None]:
        return lambda: view(result) if result else text.remark("This view needs the shares above.")

    def of_subsets(view: Callable[[Indices], None]) -> Callable[[], None]:
        return of_result(lambda found: view(model_views.with_subsets(study, found)))

    view = views.open_one(
        {
            "rho": ("Against ρ", lambda: comparisons.against_rho(setting)),
            "beta": ("Against β", lambda: comparisons.against_beta(setting)),
            "copulas": ("Copulas", lambda: comparisons.across_copulas(setting)),
            "cloud": ("Cloud", large_cloud),
            "subsets": ("Subsets", of_subsets(views.origins)),
            "groups": ("Groups", of_result(partial(model_views.groups, study))),
            "pairs": ("Pairs", of_subsets(views.interactions)),
            "proportional": ("Proportional", of_subsets(views.proportional)),
            "event": ("Event", of_result(partial(_event, setting, study))),
            "convergence": ("Convergence", of_result(lambda _: model_views.errors(study))),
            "numbers": ("Numbers", of_result(partial(_numbers, setting, independent))),
        }
    )
    if setting.copula != "independent":
        with suppress(InputError):  # No ρ has an answer, which the page has said.
            _follow_rho(setting, independent, has_sweep=view == "rho", more_clouds=more_clouds)


def _pinned() -> tuple[Indices, str] | None:
    try:
        pinned = Setting.from_text(address.get(pin.KEY))
        return model_views.solve(pinned.study()), pinned.in_words()
    except InputError as error:
        text.warning(error)
        return None


def _headline(setting: Setting, study: Study, result: Indices, independent: Indices | None) -> None:
    if pinned := address.get(pin.KEY) and _pinned():
        before, after = st.columns(2)
        with before:
            pin.before(*pinned)
        with after:
            views.bars(result, independent)
            text.verdict(pin.change(pinned[0], result), result)
        return
    with _beside_the_cloud(setting, study):
        views.bars(result, independent)
    views.headline(result, independent, study.ignored())


@contextmanager
def _beside_the_cloud(setting: Setting, study: Study) -> Iterator[None]:
    main, side = st.columns([3, 1])
    with main:
        yield
    with side:
        figure = clouds.point_cloud(
            cloud_of(study.inputs(), setting.shown_pair, study.model()), height=views.HEIGHT
        )
        chart.show(figure, "cloud", "Draws of two inputs")


def _event(setting: Setting, study: Study, result: Indices) -> None:
    """It starts at the model's own threshold, or else at the output's top tenth."""
    usual = study.output_quantile(0.9) if setting.entry.threshold is None else setting.entry.threshold
    control, figure = st.columns([1, 4])
    with control:
        typed = link.text("The event: Y above", "above", link.encode_number(usual))
    with figure:
        model_views.event(study, result, parse_number(typed, "The threshold"))


def _numbers(setting: Setting, independent: Indices | None, result: Indices) -> None:
    title = f"Shapley effects: {setting.entry.title}"
    model_views.numbers(setting.study(), result, independent, title, Source=setting.entry.source)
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
