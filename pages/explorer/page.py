"""The home page: pick a function, β, ρ and a copula, and see the indices follow."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from shapley_core import Indices, InputError
from shapley_core.inputs.clouds import cloud_of
from shapley_core.plots import clouds
from shapley_core.studies.parameters import Parameter
from shapley_core.studies.study import RHO, Study
from shapley_core.teaching.explorer.setting import Setting
from shapley_core.teaching.explorer.snippet import python_snippet
from shapley_core.views import comparisons, model_views, result_views
from shapley_core.views.page import Page
from shapley_core.views.study_views import Subject, needing, views_of

from . import controls, gallery, pin


def show(page: Page) -> None:
    page.title("Which input matters, when inputs are dependent?")
    left, right = page.columns([1, 3.1], "explorer")
    with left:
        setting, actions = controls.show(page)
    with actions:
        gallery.show(page)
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
            page.result = result = model_views.solve(page, study)
            independent = model_views.solve_independent(page, study)
            _headline(page, setting, study, result, independent)
        except InputError as error:
            # The curves and the cloud do not need this point's shares, and show the way to some that exist.
            with _beside_the_cloud(page, setting, study):
                page.error(error)

    entry, pair = setting.entry, setting.shown_pair
    subject = Subject(
        study=study,
        result=result,
        pair=pair,
        learnt=setting.learnt_pair,
        correlation=None if setting.copula == "independent" else setting.correlation(),
        choose_number=partial(_coefficient, page, setting),
        titles=entry.titles,
        titles_with_units=entry.titles_with_units,
        threshold=entry.threshold,
        order_key="order",
    )
    views = views_of(page, subject)
    views["beta"] = ("Against β", views["beta"][1])
    views["copulas"] = ("Copulas", partial(_copulas, page, setting, study))
    views["numbers"] = ("Numbers", needing(page, result, partial(_numbers, page, setting, independent)))
    result_views.open_one(page, views, default=controls.USUAL_VIEW)


def _coefficient(page: Page, setting: Setting) -> Parameter:
    names = [f"β{j}" for j in range(1, len(setting.beta) + 1)]
    return setting.coefficient(result_views.pick_input(page, "Coefficient", "beta", names))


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
        result_views.bars(page, result, independent, titles, opens=True)
    result_views.headline(page, result, independent, study.ignored(), titles)


@contextmanager
def _beside_the_cloud(page: Page, setting: Setting, study: Study) -> Iterator[None]:
    main, side = page.columns([3, 1], "bars")
    with main:
        yield
    with side:
        cloud = cloud_of(study.inputs(), setting.shown_pair, study.model())
        figure = clouds.point_cloud(cloud, titles=setting.entry.titles_with_units, height=result_views.HEIGHT)
        page.chart("cloud", figure, "Draws of two inputs", scrubs=RHO)


def _numbers(page: Page, setting: Setting, independent: Indices | None, result: Indices) -> None:
    entry = setting.entry
    title = f"Shapley effects: {entry.title}"
    model_views.numbers(page, setting.study(), result, independent, title, entry.titles, Source=entry.source)
    with page.fold("Python that reproduces the view", is_open=not page.is_presenting):
        page.code(python_snippet(setting))
