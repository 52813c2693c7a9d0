"""`explore`: the Explorer's views of one model, in a notebook."""

from collections.abc import Mapping
from functools import partial
from importlib.util import find_spec
from typing import Any

from ..errors import InputError
from ..hosting.host import Host
from ..hosting.jobs import Job
from ..inputs.joint import Inputs
from ..studies.from_python import study_of
from ..studies.study import Study
from . import sliders, study_views
from .page import Page
from .standalone import deck


def explore(model: Any, inputs: Inputs, *, sliders: Mapping[str, Any] | None = None) -> Any:
    """The Explorer as a notebook widget, with a slider for ρ and one for each parameter.

    It needs the extra: ``pip install "shapley-explorer[notebook]"``.

    Parameters
    ----------
    model : str or callable
        A formula, or a function of an (n, d) array with one output, as for `analyze`.
    inputs : Inputs
        The slider for ρ moves their strongest pair, and scales the others with it.
    sliders : mapping, optional
        A parameter's name and its (low, high). A parameter is a constant input, a line of the formula such
        as ``k = 2``, another name in the formula, or a keyword of the function. "rho" may have a range too.

    Returns
    -------
    anywidget.AnyWidget
        To end a cell with, in JupyterLab, VS Code or marimo.

    Examples
    --------
    >>> inputs = Inputs({"x1": stats.norm(), "x2": stats.norm()}, GaussianCopula(0.5))
    >>> widget = explore("x1 + k*x2", inputs, sliders={"k": (0, 3)})
    """
    study = study_of(model, inputs, sliders)
    if find_spec("anywidget") is None:
        raise ImportError(
            'explore needs anywidget. Install it with: pip install "shapley-explorer[notebook]"'
        )
    from .widget import ExplorerWidget

    return ExplorerWidget(partial(build, study))


def build(study: Study, values: Mapping[str, str], job: Job) -> Page:
    page = Page("", values, Host(), job)
    with page.row("title") as row:
        row.nodes.append(page.heading)
        page.title("Which inputs matter?")
        page.download("Save this view", "shapley-view.html", partial(_saved, study, page), is_link=True)
    try:
        _show(page, study)
    except InputError as error:
        page.error(error)
    return page


def _saved(study: Study, page: Page) -> str:
    def view_at(_: str, values: Mapping[str, str]) -> bytes:
        return build(study, values, page.job).view()

    return deck(view_at, [("", page.values)], page.host.limits.saving_seconds)


def _show(page: Page, study: Study) -> None:
    if study.formula:
        with page.box("typeset"):
            page.latex(study_views.equation(study.parsed(), list(study.parameters())))
    moved = sliders.show(page, study)
    varying = moved.study.varying()
    page.caption = [varying.in_words()]
    result, independent = study_views.answer(page, varying)
    views = study_views.own_views(page, moved, result, independent)
    study_views.open_one(page, moved, views, "rho" if moved.correlation else "numbers")
