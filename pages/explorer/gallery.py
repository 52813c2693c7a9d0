"""Show me: addresses that each show one thing at a click, each with a picture of its answer."""

from functools import cache

from shapley_core.hosting.host import Host
from shapley_core.hosting.jobs import Job
from shapley_core.inputs.clouds import cloud_of
from shapley_core.plots.thumbnails import thumbnail
from shapley_core.studies.answers import answer
from shapley_core.teaching.draw import drawings
from shapley_core.views.page import Page

from . import controls, pin

PRESETS = {
    "An unused input gets credit": {"d": "2", "b1": "1", "b2": "0"},
    "First-order above total": {"d": "2", "b1": "1"},
    "Shapley above both Sobol' indices": {"f": "interaction", "rho": "0.7071"},
    "Equal inputs share equally": {"rho": "1"},
    "Independent: Shapley lies between": {"f": "ishigami", "rho": "0"},
    "The published flood study": {"f": "flood"},
}


def show(page: Page) -> None:
    with page.menu("Show me"), page.row("gallery"):
        for title, values in PRESETS.items():
            changes = {**values, pin.KEY: page.get(pin.KEY) or None}
            page.button(title, changes, style="quiet", clears=True, picture=_picture(title))
        page.link("Draw the dependence yourself", "draw", picture=_ring())


@cache
def _picture(title: str) -> str:
    setting, _ = controls.show(Page("", PRESETS[title], Host(), Job()))
    study = setting.study()
    cloud = cloud_of(study.inputs(), setting.shown_pair)
    return thumbnail(cloud.x[:64], cloud.y[:64], answer(study))


@cache
def _ring() -> str:
    law = drawings.law_of(drawings.SHAPES["ring"])
    x, y = drawings.CELLS[law > 0].T
    return thumbnail(x, y, drawings.indices_of(law, drawings.model_of(drawings.USUAL_FORMULA)))
