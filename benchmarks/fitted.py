"""`make fitted`: do the intervals of a law fitted to some rows hold the shares of the law that gave them?"""

import argparse
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import cache
from itertools import product
from time import process_time

import numpy as np
import pandas as pd
from scipy import stats
from threadpoolctl import threadpool_limits

import shapley_core as sc
from shapley_core.arrays import Array
from shapley_core.fitting.copulas import COPULAS
from shapley_core.inputs.families import copula_with_tau
from shapley_core.inputs.laws import named_marginal

from .scoring import Trial, print_header, print_row, score

ROWS = (50, 200, 1000)
_NORMAL = stats.norm()
_RAIN = named_marginal("gamma", (("shape", 0.8), ("scale", 7), ("zero", 0.56)))


@dataclass(frozen=True)
class Case:
    """Rows are draws of ``inputs``. If they are then ``changed``, the truth is from 100,000 of them."""

    formula: str
    inputs: sc.Inputs
    changed: Callable[[pd.DataFrame], pd.DataFrame] | None = None

    def rows(self, count: int, seed: int) -> pd.DataFrame:
        drawn = self.inputs.sample(count, np.random.default_rng([count, seed]))
        return self.changed(drawn) if self.changed else drawn

    def truth(self) -> Array:
        return sc.analyze(self.formula, self.rows(100_000, 0) if self.changed else self.inputs).shapley


def _gaussian(*pairs: float) -> sc.GaussianCopula:
    """From the correlations above the diagonal."""
    corr = np.eye(round((2 * len(pairs)) ** 0.5 + 0.5))
    corr[np.triu_indices(len(corr), 1)] = pairs
    return sc.GaussianCopula(np.maximum(corr, corr.T) + np.minimum(corr, corr.T) - np.eye(len(corr)))


_WEATHER = sc.Inputs(
    {
        "tmax": stats.norm(16.5, 7.5),
        "tmin": stats.gamma(5, scale=1.6),
        "wind": stats.gamma(5, scale=0.63),
        "rain": _RAIN,
    },
    _gaussian(0.6, -0.1, -0.4, -0.1, -0.5, 0.3),
)
_TWO_HUMPS = stats.Mixture([stats.Normal(mu=-2, sigma=0.6), stats.Normal(mu=1, sigma=1)], weights=[0.3, 0.7])
OURS = {
    "Three normals, Gaussian": Case(
        "a + 2*b - c", sc.Inputs(dict.fromkeys("abc", _NORMAL), _gaussian(0.6, 0.3, 0.5))
    ),
    "Weak dependence, ρ = 0.15": Case(
        "a + b + 1.5*c + d", sc.Inputs(dict.fromkeys("abcd", _NORMAL), sc.GaussianCopula(0.15))
    ),
    "Independent": Case(
        "a*b + 2*c", sc.Inputs({"a": stats.norm(2), "b": stats.gamma(4, scale=0.4), "c": stats.uniform(0, 3)})
    ),
    "Six inputs, Clayton and Gaussian": Case(
        "a*b + c*d + 2*e + f",
        sc.Inputs(
            {"a": stats.norm(2), "b": stats.lognorm(0.4), "c": stats.gamma(3), "d": stats.uniform()}
            | {"e": stats.weibull_min(2), "f": _NORMAL},
            {("a", "b"): sc.ClaytonCopula(2), ("c", "d", "e"): _gaussian(0.5, -0.3, 0)},
        ),
    ),
    "Counts and a mass at zero": Case(
        "claims*size - 0.3*rain",
        sc.Inputs(
            {"claims": stats.poisson(3), "size": stats.gamma(6, scale=0.2), "rain": _RAIN},
            {("claims", "rain"): sc.FrankCopula(4)},
        ),
    ),
    "An event, Gumbel": Case(
        "a + b*c > 4",
        sc.Inputs({"a": stats.gumbel_r(), "b": stats.expon(), "c": stats.beta(2, 2)}, sc.GumbelCopula(1.7)),
    ),
}
OTHERS = {
    "Two humps": Case(
        "a*b + a + c", sc.Inputs({"a": _TWO_HUMPS, "b": _NORMAL, "c": _NORMAL}, sc.GaussianCopula(0.5))
    ),
    "Student marginals, df 5": Case(
        "a + 2*b - c", sc.Inputs(dict.fromkeys("abc", stats.t(5)), _gaussian(0.6, 0.3, 0.5))
    ),
    "Clayton upside down": Case(
        "exp(a/2) + b + c",
        sc.Inputs(dict.fromkeys("abc", _NORMAL), {("a", "b"): sc.ClaytonCopula(3)}),
        lambda rows: -rows,
    ),
    "Weather, tmin below tmax": Case(
        "0.0276*((tmax + tmin)/2 + 17.8)*sqrt(max(tmax - tmin, 0))*(1 + 0.1*wind) - 0.1*rain",
        _WEATHER,
        lambda rows: rows.assign(tmin=rows["tmax"] - rows["tmin"]).round(1),
    ),
    "A parabola, b = a² + noise": Case(
        "a + b + c",
        sc.Inputs(dict.fromkeys("abc", _NORMAL)),
        lambda rows: rows.assign(b=rows["a"] ** 2 + 0.3 * rows["b"]),
    ),
}


_MARGINALS = (
    stats.norm(1, 1),
    stats.uniform(-1, 4),
    stats.lognorm(0.5, scale=1.5),
    stats.gamma(2.5, scale=0.6),
    stats.weibull_min(1.5, scale=2),
    stats.gumbel_r(0.5, 0.8),
    stats.expon(),
    stats.poisson(2),
    stats.bernoulli(0.4),
)
_TERMS = ("{a}", "{a}", "0.4*{a}*{b}", "0.3*{a}^2", "max({a}, {b})", "2*sin({a})")
HELD_OUT = "Random laws and formulas, held out"


def random_case(seed: int) -> Case:
    """Three to six inputs, with a pair or two of any family. No constant of the fit was chosen on these."""
    rng = np.random.default_rng([1, seed])
    names = list("abcdfg")[: rng.integers(3, 7)]
    terms = [rng.choice(_TERMS).format(a=name, b=rng.choice(names)) for name in names]
    formula = " + ".join(f"{rng.choice([-1, 1]) * rng.uniform(0.4, 1.5):.2f}*{term}" for term in terms)
    copulas = {
        pair: copula_with_tau(str(rng.choice(COPULAS)), rng.uniform(-0.4, 0.7))
        for pair in list(zip(names[::2], names[1::2], strict=False))[:2]
    }
    return Case(
        formula, sc.Inputs({name: _MARGINALS[rng.integers(len(_MARGINALS))] for name in names}, copulas)
    )


def _case(name: str, seed: int) -> Case:
    return random_case(seed) if name == HELD_OUT else (OURS | OTHERS)[name]


@cache
def _truth(name: str, seed: int) -> Array:
    return _case(name, seed).truth()


def _row(job: tuple[str, int, int]) -> list[str]:
    name, count, seeds = job
    warned = []

    def trial(seed: int) -> Trial:
        """Its shares are errors, since each held-out case has a truth of its own."""
        case = _case(name, seed)
        truth, rows = _truth(name, seed if name == HELD_OUT else 0), case.rows(count, seed)
        started = process_time()
        result = sc.analyze(case.formula, sc.Inputs.fit(rows))
        seconds = process_time() - started
        warned.append(bool(result.warnings))
        # Every case has three inputs at least.
        kept = slice(3 if name == HELD_OUT else None)
        return Trial(
            "", (result.shapley - truth)[kept], (result.shapley_interval - truth[:, None])[kept], 0, seconds
        )

    with threadpool_limits(1):
        found = score(trial, np.zeros(1), seeds * (2 if name == HELD_OUT else 1))
    figures = (
        f"{found.rmse:.3f} {found.coverage:.0%} {found.width:.1f} {np.mean(warned):.0%} {found.seconds:.1f}"
    )
    return [name, f"{count:,}", *figures.split()]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=40)
    parser.add_argument("--workers", type=int, default=2)
    options = parser.parse_args()
    with ProcessPoolExecutor(options.workers) as pool:
        for title, cases in (("Laws of our families", [HELD_OUT, *OURS]), ("Other laws", list(OTHERS))):
            print_header(title, ["Rows drawn from", "Rows", "RMSE", "Coverage", "Width", "Warned", "CPU"])
            for cells in pool.map(_row, product(cases, ROWS, [options.seeds])):
                print_row(cells)


if __name__ == "__main__":
    main()
