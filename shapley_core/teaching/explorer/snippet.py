"""Python that reproduces a setting with the public API and SciPy alone."""

from ...models.catalogue.entry import LawSpec
from .setting import Setting


def _scipy_law(spec: LawSpec) -> str:
    is_cut = "min" in spec or "max" in spec
    match spec:
        case {"law": "normal", "mean": mean, "sd": sd}:
            law = f"stats.Normal(mu={mean}, sigma={sd})" if is_cut else f"stats.norm({mean}, {sd})"
        case {"law": "uniform", "low": low, "high": high}:
            law = f"stats.Uniform(a={low}, b={high})"
        case {"law": "exponential", "rate": rate}:
            law = f"stats.expon(scale={1 / rate})"
        case {"law": "triangular", "low": low, "mode": mode, "high": high}:
            law = f"stats.triang({(mode - low) / (high - low)}, {low}, {high - low})"
        case {"law": "gumbel", "location": location, "scale": scale}:
            law = f"stats.make_distribution(stats.gumbel_r)() * {scale} + {location}"
        case {"law": "lognormal", "log_mean": log_mean, "log_sd": log_sd}:
            law = f"stats.exp(stats.Normal(mu={log_mean}, sigma={log_sd}))"
        case {"law": "lognormal", "mean": mean, "sd": sd}:
            ratio = 1 + (sd / mean) ** 2
            law = f"stats.lognorm(np.sqrt(np.log({ratio:.12g})), scale={mean:.12g} / np.sqrt({ratio:.12g}))"
    cuts = "".join(f", {name}={spec[key]}" for key, name in (("min", "lb"), ("max", "ub")) if key in spec)
    return f"stats.truncate({law}{cuts})" if is_cut else law


def python_snippet(setting: Setting) -> str:
    specs = setting.entry.marginal_specs(setting.size, setting.marginal)
    marginals = "".join(f"    {name!r}: {_scipy_law(spec)},\n" for name, spec in specs.items())
    copulas = "".join(f"    {names!r}: sc.{copula!r},\n" for names, copula in setting.copulas().items())
    return (
        '# To import shapley_core from any folder, run "pip install ." once in the project\'s folder.\n'
        + ("import numpy as np\n" if "np." in marginals else "")
        + "from scipy import stats\n\nimport shapley_core as sc\n\n"
        + f"model = {setting.entry.formula(setting.beta)!r}\n"
        + f"marginals = {{\n{marginals}}}\n"
        + (f"copula = {{\n{copulas}}}\n" if copulas else "copula = None\n")
        + "inputs = sc.Inputs(marginals, copula)\n"
        + f"result = sc.analyze(model, inputs, budget={setting.budget}, rng={setting.seed})\n"
        + "print(result.to_frame())\n"
        + "figure = result.plot()\n"
    )
