"""Python that reproduces a setting with the public API and SciPy alone."""

from math import isfinite
from typing import Any

from ...inputs.marginals import Cut, Discrete, parameters_of
from ...studies.law_specs import build_law
from .setting import Setting


def scipy_source(marginal: Any) -> str:
    """An expression for the marginal of any named law."""
    if isinstance(marginal, Discrete):
        return f"stats.rv_discrete(values=({marginal.atoms.tolist()}, {marginal.probabilities.tolist()}))"
    frozen = marginal.whole if isinstance(marginal, Cut) else marginal.law
    given = {name: f"{value:.15g}" for name, value in parameters_of(frozen).items()}
    if not isinstance(marginal, Cut):
        return f"stats.{frozen.dist.name}({_arguments(given)})"
    scale, loc = given.pop("scale", 1), given.pop("loc", 0)
    ends = {
        name: f"{end:.15g}"
        for name, end in zip(("lb", "ub"), marginal.law.support(), strict=True)
        if isfinite(end)
    }
    whole = f"stats.make_distribution(stats.{frozen.dist.name})({_arguments(given)}) * {scale} + {loc}"
    return f"stats.truncate({whole}, {_arguments(ends)})"


def _arguments(given: dict[str, str]) -> str:
    return ", ".join(f"{name}={value}" for name, value in given.items())


def python_snippet(setting: Setting) -> str:
    study = setting.study()
    marginals = "".join(
        f"    {name!r}: {scipy_source(build_law(name, spec))},\n" for name, spec in study.laws.items()
    )
    copulas = "".join(f"    {block.inputs!r}: sc.{block.copula()!r},\n" for block in study.dependence)
    return (
        '# To import shapley_core from any folder, run "pip install ." once in the project\'s folder.\n'
        + "from scipy import stats\n\nimport shapley_core as sc\n\n"
        + f"model = {setting.entry.formula(setting.beta)!r}\n"
        + f"marginals = {{\n{marginals}}}\n"
        + (f"copula = {{\n{copulas}}}\n" if copulas else "copula = None\n")
        + "inputs = sc.Inputs(marginals, copula)\n"
        + f"result = sc.analyze(model, inputs, budget={setting.budget}, rng={setting.seed})\n"
        + "print(result.to_frame())\n"
        + "figure = result.plot()\n"
    )
