"""The home page: pick a function, β, ρ and a copula, and see the indices follow."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

from shapley_core import Indices, InputError
from shapley_core.inputs.clouds import cloud_of
from shapley_core.plots import clouds
from shapley_core.studies.study import Study
from shapley_core.teaching.explorer.setting import Setting
from shapley_core.teaching.explorer.snippet import python_snippet
from shapley_core.views import comparisons, model_views, result_views, why
from shapley_core.views.page import Page

from . import controls, pin
from .presets import PRESETS


def show(page: Page) -> None:
    page.title("Which input matters, when inputs are dependent?")
    left, right = page.columns([1, 3.1], "explorer")
    with left:
        setting, actions = controls.show(page)
    with actions:
        with page.menu("Show me"):
            for title, values in PRESETS.items():
                page.button(title, {**values, pin.KEY: page.get(pin.KEY) or None}, style="quiet", clears=True)
        pin.button(page, setting)
        if not page.is_presenting:
            page.link("Glossary", "reference", {"part": "glossary"})
    page.caption = list(setting.caption())
    with right:
        _results(page, setting)


def _results(page: Page, setting: Setting) -> None:
    study = setting.study()
    result = independent = None
    with page.box("headline"):
        try:
            result = model_views.solve(page, study)
            independent = model_views.solve_independent(page, study)
            _headline(page, setting, study, result, independent)
        except InputError as error:
            # The curves and the cloud do not need this point's shares, and show the way to some that exist.
            with _beside_the_cloud(page, setting, study):
                page.error(error)

    def of_result(view: Callable[[Indices], None]) -> Callable[[], None]:
        return lambda: view(result) if result else page.remark("This view needs the shares above.")

    def of_subsets(view: Callable[[Page, Indices], None]) -> Callable[[], None]:
        return of_result(lambda found: view(page, model_views.with_subsets(page, study, found)))

    entry, pair = setting.entry, setting.shown_pair
    # Why opens with a pair's second input known. In a model with its own laws, the first shows more.
    learnt = pair if entry.laws is None else (pair[1], pair[0])
    views: dict[str, tuple[str, Callable[[], None]]] = {
        "why": ("Why", of_result(lambda _: why.show(page, study, learnt, entry.titles_with_units))),
        "rho": ("Against ρ", partial(_against_rho, page, setting, study)),
        "copulas": ("Copulas", partial(_copulas, page, setting, study)),
        "beta": ("Against β", partial(_against_beta, page, setting, study)),
        "freezing": ("Freezing", of_result(partial(model_views.freezing, page, study, titles=entry.titles))),
        "cloud": ("Cloud", partial(model_views.cloud, page, study, pair, entry.titles_with_units)),
        "subsets": ("Subsets", of_subsets(result_views.origins)),
        "groups": ("Groups", of_result(partial(model_views.groups, page, study))),
        "pairs": ("Pairs", of_subsets(result_views.interactions)),
        "proportional": ("Proportional", of_subsets(result_views.proportional)),
        "event": ("Event", of_result(partial(model_views.event, page, study, entry.threshold))),
        "convergence": ("Convergence", of_result(lambda _: model_views.errors(page, study))),
        "numbers": ("Numbers", of_result(partial(_numbers, page, setting, independent))),
    }
    result_views.open_one(page, views, default="rho")


def _against_rho(page: Page, setting: Setting, study: Study) -> None:
    if setting.copula == "independent":
        page.remark("Choose a copula to see the indices against ρ.")
    else:
        comparisons.against(page, study, setting.correlation(), setting.entry.titles)


def _against_beta(page: Page, setting: Setting, study: Study) -> None:
    coefficients = [setting.coefficient(position) for position in range(len(setting.beta))]
    comparisons.against_one_of(page, study, "Coefficient", coefficients, setting.entry.titles)


def _copulas(page: Page, setting: Setting, study: Study) -> None:
    page.caption = list(setting.caption(with_copula=False))
    comparisons.across_copulas(page, study, setting.shown_pair, setting.rho, setting.entry.titles)


def _headline(
    page: Page, setting: Setting, study: Study, result: Indices, independent: Indices | None
) -> None:
    titles = setting.entry.titles
    if pinned := pin.pinned(page):
        pin.compare(page, *pinned, result, titles)
        return
    with _beside_the_cloud(page, setting, study):
        result_views.bars(page, result, independent, titles)
    result_views.headline(page, result, independent, study.ignored(), titles)


@contextmanager
def _beside_the_cloud(page: Page, setting: Setting, study: Study) -> Iterator[None]:
    main, side = page.columns([3, 1], "bars")
    with main:
        yield
    with side:
        cloud = cloud_of(study.inputs(), setting.shown_pair, study.model())
        figure = clouds.point_cloud(cloud, titles=setting.entry.titles_with_units, height=result_views.HEIGHT)
        page.chart("cloud", figure, "Draws of two inputs")


def _numbers(page: Page, setting: Setting, independent: Indices | None, result: Indices) -> None:
    entry = setting.entry
    title = f"Shapley effects: {entry.title}"
    model_views.numbers(page, setting.study(), result, independent, title, entry.titles, Source=entry.source)
    with page.fold("Python that reproduces the view", is_open=not page.is_presenting):
        page.code(python_snippet(setting))
