"""The home page: pick a function, β, ρ and a copula, and see the indices follow."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from shapley_core import Indices, InputError
from shapley_core.plots import clouds
from shapley_core.studies.clouds import cloud_of
from shapley_core.studies.study import Study
from shapley_core.teaching.explorer import variations
from shapley_core.teaching.explorer.setting import Setting
from shapley_core.teaching.explorer.snippet import python_snippet

from ..parts import address, caption, chart, comparisons, frame, live, model_views, pin, text, views, why
from ..parts.scene import st
from . import controls

# One has a table and code. The others take long enough to show progress.
_NEED_A_RUN = ("numbers", "freezing", "event", "convergence")


def show() -> None:
    frame.title("Which input matters, when inputs are dependent?")
    left, right = st.columns([1, 3.1], gap="medium")
    with live.answered_in_place(address.get("view") not in _NEED_A_RUN and not address.get("effort")):
        with left:
            setting = controls.show()
        caption.start(*setting.caption())
        with right:
            _results(setting)


def _results(setting: Setting) -> None:
    study = setting.study()
    result = independent = None
    with st.container(key="headline"):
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

    def of_result(view: Callable[[Indices], None]) -> Callable[[], None]:
        return lambda: view(result) if result else text.remark("This view needs the shares above.")

    def of_subsets(view: Callable[[Indices], None]) -> Callable[[], None]:
        return of_result(lambda found: view(model_views.with_subsets(study, found)))

    pair, titles = setting.shown_pair, setting.entry.titles_with_units
    # Why opens with a pair's second input known. In a model with its own laws, the first shows more.
    learnt = pair if setting.entry.laws is None else (pair[1], pair[0])
    views.open_one(
        {
            "why": ("Why", of_result(lambda _: why.show(study, learnt, titles))),
            "rho": ("Against ρ", partial(_against_rho, setting)),
            "copulas": ("Copulas", partial(_copulas, setting)),
            "beta": ("Against β", partial(_against_beta, setting)),
            "freezing": (
                "Freezing",
                of_result(partial(model_views.freezing, study, titles=setting.entry.titles)),
            ),
            "cloud": ("Cloud", partial(model_views.cloud, study, pair, titles)),
            "subsets": ("Subsets", of_subsets(views.origins)),
            "groups": ("Groups", of_result(partial(model_views.groups, study))),
            "pairs": ("Pairs", of_subsets(views.interactions)),
            "proportional": ("Proportional", of_subsets(views.proportional)),
            "event": ("Event", of_result(partial(model_views.event, study, setting.entry.threshold))),
            "convergence": ("Convergence", of_result(lambda _: model_views.errors(study))),
            "numbers": ("Numbers", of_result(partial(_numbers, setting, independent))),
        },
        default="rho",
    )


def _against_rho(setting: Setting) -> None:
    if setting.copula == "independent":
        text.remark("Choose a copula to see the indices against ρ.")
    else:
        comparisons.against(variations.correlation(setting), setting.entry.titles)


def _against_beta(setting: Setting) -> None:
    coefficients = [variations.coefficient(setting, position) for position in range(len(setting.beta))]
    comparisons.against_one_of("Coefficient", coefficients, setting.entry.titles)


def _copulas(setting: Setting) -> None:
    caption.start(*setting.caption(with_copula=False))
    comparisons.across_copulas(
        *variations.under_every_copula(setting), setting.shown_pair, setting.rho, setting.entry.titles
    )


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
            views.bars(result, independent, setting.entry.titles)
            text.verdict(pin.change(pinned[0], result), result)
        return
    with _beside_the_cloud(setting, study):
        views.bars(result, independent, setting.entry.titles)
    views.headline(result, independent, study.ignored(), setting.entry.titles)


@contextmanager
def _beside_the_cloud(setting: Setting, study: Study) -> Iterator[None]:
    main, side = st.columns([3, 1])
    with main:
        yield
    with side:
        cloud = cloud_of(study.inputs(), setting.shown_pair, study.model())
        figure = clouds.point_cloud(cloud, titles=setting.entry.titles_with_units, height=views.HEIGHT)
        chart.show(figure, "cloud", "Draws of two inputs")


def _numbers(setting: Setting, independent: Indices | None, result: Indices) -> None:
    title = f"Shapley effects: {setting.entry.title}"
    entry = setting.entry
    model_views.numbers(setting.study(), result, independent, title, entry.titles, Source=entry.source)
    st.code(python_snippet(setting), language="python", wrap_lines=True)
