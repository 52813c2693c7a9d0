"""The views of a study, as the Explorer, Own model and a notebook all offer them."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TypeAlias

from ..errors import InputError
from ..models.formulas import Formula
from ..models.formulas.latex import name_latex
from ..models.formulas.marks import with_marks
from ..plots.shares import IF_INDEPENDENT
from ..results.indices import Indices
from ..studies import variations
from ..studies.parameters import Parameter
from ..studies.study import Study
from . import comparisons, decisions, fitted, model_views, result_views, sliders, why
from .page import Page
from .sliders import Moved

#: By id, each view's label and its function.
Views: TypeAlias = dict[str, tuple[str, Callable[[], None]]]
LABELS = {
    "numbers": "Numbers",
    "why": "Why",
    "rho": "Against ρ",
    "copulas": "Copulas",
    "beta": "Against a number",
    "leaders": "Who leads",
    "freezing": "Freezing",
    "measure": "What to measure",
    "cloud": "Cloud",
    "subsets": "Subsets",
    "groups": "Groups",
    "pairs": "Pairs",
    "proportional": "Proportional",
    "event": "Event",
    "convergence": "Convergence",
}
#: The keys of the address that the views read.
KEYS = (
    "compare",
    "curves",
    "step",
    "above",
    "beta",
    "input",
    "x",
    "y",
    "group",
    "known",
    "at",
    "arrival",
    "arrived",
)


@dataclass(frozen=True, kw_only=True)
class Subject:
    """What the views are about. With no ``result``, the curves still show the way to shares that exist."""

    study: Study
    result: Indices | None
    #: The most dependent inputs.
    pair: tuple[int, int]
    correlation: Parameter | None
    #: It adds the controls that choose a number to sweep.
    choose_number: Callable[[], Parameter]
    #: The pair again, with the input that Why takes as known last.
    learnt: tuple[int, int]
    titles: Mapping[str, str] = field(default_factory=dict)
    titles_with_units: Mapping[str, str] = field(default_factory=dict)
    #: Where the slider of the event starts.
    threshold: float | None = None
    #: Own model keeps the order of its inputs under "order", so there Why has another key.
    order_key: str = "arrival"


def needing(page: Page, result: Indices | None, view: Callable[[Indices], None]) -> Callable[[], None]:
    return lambda: view(result) if result else page.remark("This view needs the shares above.")


def views_of(page: Page, subject: Subject) -> Views:
    study, titles, correlation = subject.study, subject.titles, subject.correlation
    of_result, known = partial(needing, page, subject.result), study.as_known()

    def of_subsets(view: Callable[[Page, Indices], None]) -> Callable[[], None]:
        return of_result(lambda found: view(page, model_views.with_subsets(page, study, found)))

    def as_known(view: Callable[[], None]) -> Callable[[], None]:
        """A view of many laws cannot refit each of them."""

        def show() -> None:
            view()
            if study.fit:
                page.remark(fitted.AS_KNOWN)

        return show

    def of_rho(view: Callable[[Parameter], None]) -> Callable[[], None]:
        if correlation is None:
            return lambda: page.remark("There is no ρ here. It takes a copula, and two inputs that vary.")
        return as_known(lambda: view(correlation))

    def copulas() -> None:
        rho = correlation.value if correlation else 0.0
        comparisons.across_copulas(page, known, subject.pair, rho, titles)

    def event(_: Indices) -> None:
        of_output = model_views.solve(page, replace(study, threshold=None))
        model_views.event(page, study, subject.threshold, of_output)

    def explain(_: Indices) -> None:
        why.show(page, known, subject.learnt, subject.titles_with_units, subject.order_key)

    views: dict[str, Callable[[], None]] = {
        "why": as_known(of_result(explain)),
        "rho": of_rho(lambda rho: comparisons.against(page, known, lambda: rho, titles)),
        "copulas": as_known(copulas),
        "beta": as_known(partial(comparisons.against, page, known, subject.choose_number, titles)),
        "leaders": of_rho(partial(decisions.who_leads, page, known, titles=titles)),
        "freezing": of_result(partial(model_views.freezing, page, study, titles=titles)),
        "measure": of_subsets(decisions.what_to_measure),
        "cloud": partial(model_views.cloud, page, study, subject.pair, subject.titles_with_units),
        "subsets": of_subsets(result_views.origins),
        "groups": of_result(partial(model_views.groups, page, study)),
        "pairs": of_subsets(result_views.interactions),
        "proportional": of_subsets(result_views.proportional),
        "event": of_result(event),
        "convergence": as_known(of_result(lambda _: model_views.errors(page, known))),
    }
    if study.groups:  # It has its own.
        del views["groups"]
    return {id_: (LABELS[id_], view) for id_, view in views.items()}


def equation(formula: Formula, parameters: Sequence[str], fixed: Sequence[str] = ()) -> str:
    """Typeset. A parameter's line is left to its slider, and its name can be dragged unless ``fixed``."""
    inputs = {name_latex(name): name for name in formula.names if name not in parameters}
    handles = {name_latex(name): variations.SET + name for name in parameters if name not in fixed}
    latex = formula.equation(without=parameters)
    if not re.search(r"\\(d?frac|begin|sqrt)", latex):  # A line cannot break inside brackets that stretch.
        latex = latex.replace(r"\!\left(", "(").replace(r"\left(", "(").replace(r"\right)", ")")
    return with_marks(latex, inputs, handles)


def answer(
    page: Page,
    study: Study,
    omissions: Sequence[str] = (),
    *,
    height: int = result_views.HEIGHT,
    opens: bool = True,
) -> tuple[Indices | None, Indices | None]:
    """The bars of a study of the user's own. Returns its result, and the one without dependence."""
    try:
        found = (
            fitted.answers(page, study, height)
            if study.fit
            else fitted.Answers(model_views.solve(page, study))
        )
    except InputError as error:
        page.error(error)
        for omission in [*omissions, *study.misspellings()]:
            page.warning(omission)
        return None, None
    # As warnings of the result, they go with it into every download.
    result = replace(found.leading, warnings=(*omissions, *found.leading.warnings))
    independent = model_views.solve_independent(page, study)
    # Runs made under dependence may say nothing of inputs that are independent.
    independent = None if study.emulated and independent and independent.warnings else independent
    page.caption += result.notes
    other, title = (independent, IF_INDEPENDENT) if independent else (found.other, found.title)
    result_views.bars(page, result, other, height=height, opens=opens, beside=title)
    result_views.headline(page, result, independent, study.ignored())
    return result, independent


def own_views(page: Page, moved: Moved, result: Indices | None, independent: Indices | None) -> Views:
    """Those of a study of the user's own, given what `answer` returned."""
    study = moved.study.varying()
    # Where the rows' answer leads, the views of that answer follow it.
    study = replace(study, on_rows=fitted.is_from_the_rows(study, result))

    def numbers(result: Indices) -> None:
        model_views.numbers(page, study, result, independent, study.title or "Shapley effects")
        page.remark(f"Dependence: {study.facts()['Dependence']}.")

    names, strongest = list(study.laws), variations.strongest_pair(study)
    first, second = map(names.index, strongest[:2]) if strongest else (0, min(len(names) - 1, 1))
    subject = Subject(
        study=study,
        result=result,
        pair=(first, second),
        learnt=(first, second),
        correlation=moved.correlation,
        choose_number=partial(_choose_number, page, moved),
    )
    views = views_of(page, subject)
    if not strongest:
        views["copulas"] = ("Copulas", lambda: page.remark("Move ρ away from 0 to compare the copulas."))
    leading = ["why", "rho", "beta"] if moved.parameters else []
    first_ones = {"numbers": (LABELS["numbers"], needing(page, result, numbers))}
    if study.fit and study.fit.measured:
        first_ones = {"check": ("Check", partial(fitted.check, page, study, study.fit.measured))} | first_ones
        leading = ["measure"]
        if not study.emulated:
            views["rows"] = ("Law or rows", partial(fitted.compared, page, replace(study, on_rows=False)))
    return first_ones | {view: views[view] for view in leading} | views


def open_one(page: Page, moved: Moved, views: Views, usual: str = "") -> None:
    row = result_views.open_one(page, views, usual, upfront=4 if moved.parameters else 3)
    if moved.study.varying().dependence:
        with row:
            model_views.independent_switch(page)


def _choose_number(page: Page, moved: Moved) -> Parameter:
    """A number of a law has no slider until it is chosen here."""
    study, of_laws = moved.study, moved.study.law_numbers()
    offered = [*moved.parameters, *(variations.number(study, *one, (0, 1)) for one in of_laws.items())]
    if not offered:
        raise InputError("This model has no parameter to sweep.")
    at = result_views.pick_input(page, "Number", "beta", [parameter.title for parameter in offered])
    if at < len(moved.parameters):
        return offered[at]
    name, value = list(of_laws.items())[at - len(moved.parameters)]
    return moved.of_laws.get(name) or sliders.number_slider(page, study, name, value)
