"""The views that vary one thing in a study."""

from collections.abc import Callable, Mapping
from contextlib import suppress

from ..errors import InputError
from ..inputs.clouds import cloud_of
from ..notation import listing
from ..plots import clouds, curves
from ..reporting import narration
from ..reporting.provenance import Provenance
from ..results.indices import KINDS, least_precision
from ..results.sweeps import point_of, sweep_of
from ..studies.parameters import Parameter
from ..studies.study import Study
from ..studies.variations import under_every_copula
from ..tables.methods.stages import stage
from .model_views import solve
from .page import Page

_HEIGHT, _CURVES_HEIGHT = 228, 200


def against(
    page: Page, study: Study, choose: Callable[[], Parameter], titles: Mapping[str, str] = {}
) -> None:
    """Each point is the result that the bars would show at its value. The marker's is that of ``study``.

    ``choose`` may add controls, which stand beside the curves.
    """
    controls, place = page.columns([1, 4.4], "curves")
    with controls, page.row("swept"):
        parameter = choose()
        chosen = page.choices("Curves", "curves", KINDS, ["shapley"], style="pills")
    kinds = [kind for kind in KINDS if kind in chosen] or ["shapley"]
    grid, points = parameter.grid(41 if len(study.laws) <= 3 else 21), parameter.points_so_far()
    marked = {parameter.value: point_of(lambda: solve(page, study))}
    title = f"{parameter.title} ({parameter.note})" if parameter.note else parameter.title
    under = page.box()

    def draw() -> None:
        known = {value: points[value] for value in grid if value in points}
        sweep = sweep_of(known | marked)
        figure = curves.sweep_panels(
            sweep,
            title,
            parameter.value,
            kinds=kinds,
            ends=parameter.ends,
            titles=titles,
            height=_CURVES_HEIGHT,
        )
        words = f"{len(known)} of the curves' {len(grid)} points are computed."
        if len(known) == len(grid):
            words = narration.sweep_summary(sweep, parameter.title, titles=titles)
        place.nodes.clear()
        under.nodes.clear()
        with place:
            page.chart("sweep", figure, f"The indices against {parameter.title}", across=parameter.key)
        with under:
            page.sentence(words, Provenance(sweep.precision))
            if sweep.is_doubtful:
                page.warning("Some points of these curves cannot be trusted. Set those values to see why.")

    def draw_so_far() -> None:
        with suppress(InputError):  # No point so far has any shares.
            draw()

    with page.working(f"Sweeping {parameter.title}", draw_so_far) as progress:
        for count, value in enumerate(grid):
            if value not in points:
                progress(count / len(grid))
                points[value] = parameter.point(value, stage(progress, count / len(grid), count / len(grid)))
    draw()


def across_copulas(
    page: Page, study: Study, pair: tuple[int, int], rho: float, titles: Mapping[str, str] = {}
) -> None:
    """Every copula is matched to the study's Kendall's τ, which for ``pair`` is that of ``rho``."""
    matched, unable = under_every_copula(study)
    results, undefined = {}, []
    with page.working("Trying every copula") as progress:
        for done, (title, other) in enumerate(matched.items()):
            progress(done / len(matched))
            try:
                results[title] = solve(page, other)
            except InputError:
                undefined.append(title)
    if not results:
        raise InputError("No copula gives any shares here.")
    pictures = {title: cloud_of(matched[title].inputs(), pair) for title in results}
    figure = clouds.copula_comparison(results, pictures, titles=titles, height=_HEIGHT)
    page.chart("copulas", figure, "Shapley effects, and the same pair of inputs, under each copula")
    words = narration.copula_summary(results, rho, titles=titles)
    if unable:
        words += f" {listing(unable)} cannot give this dependence."
    if undefined:
        words += f" Under {listing(undefined)} there are no shares."
    page.sentence(words, Provenance(least_precision(results.values())))
    for doubt in dict.fromkeys(doubt for result in results.values() for doubt in result.warnings):
        page.warning(doubt)
