"""The views that vary one thing in a study."""

from collections.abc import Mapping, Sequence

from shapley_core import InputError
from shapley_core.notation import listing
from shapley_core.plots import clouds, curves
from shapley_core.reporting import narration
from shapley_core.reporting.provenance import Provenance
from shapley_core.results.indices import least_precision
from shapley_core.studies.clouds import cloud_of
from shapley_core.studies.study import Study
from shapley_core.studies.variations import Parameter

from . import address, chart, jobs, limits, link, model_views, scene, text
from .scene import st

_HEIGHT = 228


def against(parameter: Parameter, titles: Mapping[str, str] = {}) -> None:
    may_be_rough = scene.is_draft() or limits.is_student(address.params())
    with jobs.turn(f"Sweeping {parameter.title}", background=True) as progress:
        sweep = parameter.sweep(progress, may_be_rough=may_be_rough)
    figure = curves.sweep_panels(sweep, parameter.title, parameter.value, titles=titles, height=_HEIGHT)
    chart.show(figure, "sweep", f"The three indices against {parameter.title}")
    text.sentence(narration.sweep_summary(sweep, parameter.title, titles=titles), Provenance(sweep.precision))
    if sweep.is_doubtful:
        text.warning("Some points of these curves cannot be trusted. Set those values to see why.")


def against_one_of(label: str, parameters: Sequence[Parameter], titles: Mapping[str, str] = {}) -> None:
    options = {str(number): parameter.title for number, parameter in enumerate(parameters, 1)}
    with st.container(key="swept", horizontal=True):
        chosen = link.choice(label, "beta", options, width=180 + 9 * max(map(len, options.values())))
    against(parameters[int(chosen) - 1], titles)


def across_copulas(
    matched: Mapping[str, Study],
    unable: Sequence[str],
    pair: tuple[int, int],
    rho: float,
    titles: Mapping[str, str] = {},
) -> None:
    """``unable`` names the copulas that are not among those ``matched`` to ``rho``."""
    results, undefined = {}, []
    with jobs.turn("Trying every copula", background=True) as progress:
        for done, (title, study) in enumerate(matched.items()):
            progress(done / len(matched))
            try:
                results[title] = model_views.solve(study)
            except InputError:
                undefined.append(title)
    if not results:
        raise InputError("No copula gives any shares here.")
    pictures = {title: cloud_of(matched[title].inputs(), pair) for title in results}
    figure = clouds.copula_comparison(results, pictures, titles=titles, height=_HEIGHT)
    chart.show(figure, "copulas", "Shapley effects, and the same pair of inputs, under each copula")
    missing = f" {listing(unable)} cannot give this dependence." * bool(unable)
    missing += f" Under {listing(undefined)} there are no shares." * bool(undefined)
    text.sentence(
        narration.copula_summary(results, rho, titles=titles) + missing,
        Provenance(least_precision(results.values())),
    )
    for doubt in dict.fromkeys(doubt for result in results.values() for doubt in result.warnings):
        text.warning(doubt)
