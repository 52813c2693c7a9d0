"""Views for acting on the shares: whether the lead is safe, and what to measure."""

from collections.abc import Mapping
from dataclasses import astuple

from ..errors import InputError
from ..inputs.families import TITLES
from ..plots.decisions import leader_strips, spread_left
from ..plots.style import titled
from ..reporting.leaders import leaders_summary, reigns
from ..reporting.measuring import DEFINITION, in_units, measuring_summary
from ..reporting.provenance import Provenance, provenance
from ..results.indices import Indices, least_precision
from ..results.measuring import plan_of
from ..results.sweeps import Point
from ..studies import leaders
from ..studies.parameters import Parameter
from ..studies.study import Study
from . import result_views
from .page import Page

_HEIGHT = 200


def who_leads(page: Page, study: Study, correlation: Parameter, titles: Mapping[str, str] = {}) -> None:
    place, points = page.box(), leaders.points_so_far(correlation)
    own = TITLES[study.dependence[0].family if study.dependence else "gaussian"]

    def draw(*, is_finished: bool = False) -> None:
        known = dict(points)
        if not (answers := [point for point in known.values() if isinstance(point, Point)]):
            return
        names = titled(answers[0].names, titles)
        found = {
            title: reigns({rho: point for (copula, rho), point in known.items() if copula == title})
            for title in TITLES.values()
        }
        stretches = {title: list(map(astuple, one)) for title, one in found.items()}
        figure = leader_strips(
            stretches, names, correlation.ends, correlation.value, correlation.title, height=_HEIGHT
        )
        place.nodes.clear()
        with place:
            page.chart("leaders", figure, "The input with the largest Shapley effect", across=correlation.key)
            if is_finished:
                page.sentence(leaders_summary(found, names, own), Provenance(least_precision(answers)))
                if any(point.warnings for point in answers):
                    page.warning("Some of these shares cannot be trusted. Set their ρ and copula to see why.")

    with page.working("Trying every ρ and copula", draw) as progress:
        leaders.search(correlation, progress)
    if not any(isinstance(point, Point) for point in points.values()):
        raise InputError("No copula gives any shares here, at any ρ.")
    draw(is_finished=True)
    page.prose(
        "**Is the dependence only a guess?** Then trust a ranking as far as its colour runs. A row is blank "
        "where its copula cannot give the dependence, or the model has no shares."
    )


def what_to_measure(page: Page, result: Indices) -> None:
    result_views.require_small(result)
    plan = plan_of(result)
    written = [in_units(choice, plan.best[0].left) for choice in plan.best]
    figure = spread_left(plan, result.names, written, height=_HEIGHT)
    page.chart("measure", figure, "The spread of the output that is left once the best inputs are known")
    page.sentence(measuring_summary(plan, result.names), provenance(result, with_margin=False))
    page.prose(f"**What should I measure?** {DEFINITION}")
