"""The views that vary one thing in a setting."""

from shapley_core import InputError
from shapley_core.notation import listing, pretty
from shapley_core.plots import clouds, curves, shares
from shapley_core.reporting import narration
from shapley_core.reporting.provenance import Provenance
from shapley_core.results.indices import least_precision
from shapley_core.studies.sweeps import Sweep
from shapley_core.teaching.explorer.setting import Setting
from shapley_core.teaching.explorer.variations import beta_sweep, pair_cloud, rho_sweep, under_every_copula

from ..parts import caption, chart, jobs, model_views, text, views
from ..parts.scene import st


def sweep_over_rho(setting: Setting) -> Sweep:
    with jobs.turn("Sweeping ρ", background=True) as progress:
        return rho_sweep(setting, progress)


def _show_sweep(sweep: Sweep, parameter: str, current: float) -> None:
    figure = curves.sweep_panels(sweep, parameter, current, height=views.HEIGHT)
    chart.show(figure, "sweep", f"The three indices against {parameter}")


def _describe_sweep(sweep: Sweep, parameter: str) -> None:
    text.sentence(narration.sweep_summary(sweep, parameter), Provenance(sweep.precision))
    if sweep.is_doubtful:
        text.warning("Some points of these curves cannot be trusted. Move the control there to see why.")


def against_rho(setting: Setting) -> None:
    if setting.copula == "independent":
        text.remark("Choose a copula to see the indices against ρ.")
        return
    sweep = sweep_over_rho(setting)
    _show_sweep(sweep, "ρ", setting.rho)
    _describe_sweep(sweep, "ρ")


def against_beta(setting: Setting) -> None:
    names = [f"β{j + 1}" for j in range(len(setting.beta))]
    control, figure = st.columns([1, 8])
    with control:
        position = views.pick_input("Coefficient", "beta", names)
    with jobs.turn("Sweeping β", background=True) as progress:
        sweep = beta_sweep(setting, position, progress)
    with figure:
        _show_sweep(sweep, pretty(names[position]), setting.beta[position])
    _describe_sweep(sweep, pretty(names[position]))


def across_copulas(setting: Setting) -> None:
    matched, unable = under_every_copula(setting)
    results, undefined = {}, []
    with jobs.turn("Trying every copula", background=True) as progress:
        for done, (title, other) in enumerate(matched.items()):
            progress(done / len(matched))
            try:
                results[title] = model_views.solve(other.study())
            except InputError:
                undefined.append(title)
    if not results:
        raise InputError("No copula gives any shares here.")
    caption.start(*setting.caption(with_copula=False))
    pictures = {title: pair_cloud(matched[title], setting.shown_pair) for title in results}
    figure = shares.bars_by_case(results, height=views.HEIGHT - 40)
    chart.show(figure, "copulas", "Shapley effects under each copula")
    chart.show(clouds.cloud_row(pictures, height=150), "copula-clouds", "The same pair under each copula")
    missing = f" {listing(unable)} cannot give this dependence." * bool(unable)
    missing += f" Under {listing(undefined)} there are no shares." * bool(undefined)
    text.sentence(
        narration.copula_summary(results, setting.rho) + missing,
        Provenance(least_precision(results.values())),
    )
    for doubt in dict.fromkeys(doubt for result in results.values() for doubt in result.warnings):
        text.warning(doubt)
