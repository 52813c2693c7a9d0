"""`make bench`: the error that a fit alone causes, for ours, scikit-learn's and OpenTURNS'.

Every fit sees the runs that our route made. Then fit and model are integrated on the same points, so that
the error of integration cancels.
"""

import argparse
from collections.abc import Callable
from functools import partial
from unittest import mock

import numpy as np
import openturns as ot
from sklearn.gaussian_process import GaussianProcessRegressor
from sklearn.gaussian_process.kernels import RBF, ConstantKernel, Matern, WhiteKernel
from threadpoolctl import threadpool_limits

import shapley_core as sc
from shapley_core.arrays import Array, Model
from shapley_core.surrogates.emulator.emulator import Emulator

from .few_runs import FEW_RUNS, FewRuns
from .scoring import print_header, print_row

_INTEGRATING_RUNS = 2**19
_MOST_CHAOS_TERMS = 2000


def _our_fit(case: FewRuns, seed: int) -> Emulator:
    """On the very runs that `analyze` makes."""
    with mock.patch.object(Emulator, "fit", side_effect=Emulator.fit) as fit:
        sc.analyze(case.model, case.inputs, method="emulator", budget=case.runs, rng=seed)
    return Emulator.fit(*fit.call_args.args)


def _gaussian_process(is_smooth: bool, x: Array, y: Array) -> Model:
    middle, spread, lengths = x.mean(axis=0), x.std(axis=0), (np.full(x.shape[1], 2.0), (1e-2, 1e4))
    shape = RBF(*lengths) if is_smooth else Matern(*lengths, nu=2.5)
    kernel = ConstantKernel(1, (1e-3, 1e6)) * shape + WhiteKernel(1e-4, (1e-10, 1))
    fit = GaussianProcessRegressor(kernel, normalize_y=True).fit((x - middle) / spread, y)
    return lambda rows: fit.predict((rows - middle) / spread)


def _sparse_chaos(x: Array, y: Array) -> Model:
    """LARS on polynomials orthogonal for each input's own runs. Held-out error chooses the degree."""
    laws = [
        ot.Uniform(column.min() - 1e-9, column.max() + 1e-9)
        if _is_flat(column)
        else ot.Normal(column.mean(), column.std())
        for column in x.T
    ]
    order = ot.HyperbolicAnisotropicEnumerateFunction(len(laws), 0.75)
    basis = ot.OrthogonalProductPolynomialFactory(
        list(map(ot.StandardDistributionPolynomialFactory, laws)), order
    )
    selection = ot.LeastSquaresStrategy(
        ot.LeastSquaresMetaModelSelectionFactory(ot.LARS(), ot.CorrectedLeaveOneOut())
    )
    fits = []
    for degree in (2, 3, 4, 6, 8, 12):
        if (terms := order.getBasisSizeFromTotalDegree(degree)) <= _MOST_CHAOS_TERMS:
            chaos = ot.FunctionalChaosAlgorithm(
                x, y[:, None], ot.JointDistribution(laws), ot.FixedStrategy(basis, terms), selection
            )
            chaos.run()
            fits.append(chaos.getResult())
    best = min(fits, key=lambda fit: min(fit.getErrorHistory())).getMetaModel()
    lows, highs = np.array(
        [[law.getRange().getLowerBound()[0], law.getRange().getUpperBound()[0]] for law in laws]
    ).T
    return lambda rows: np.asarray(best(rows.clip(lows, highs)))[:, 0]


def _is_flat(column: Array) -> bool:
    """A uniform law spans 3.5 standard deviations, and a hundred normal draws span 5."""
    return bool(np.ptp(column) < 4 * column.std())


_PEERS: dict[str, Callable[[Array, Array], Model]] = {
    "scikit-learn, squared exponential": partial(_gaussian_process, True),
    "scikit-learn, Matérn 5/2": partial(_gaussian_process, False),
    "OpenTURNS": _sparse_chaos,
}


def _errors(case: FewRuns, seed: int) -> Array:
    """(fits, inputs), ours first."""
    fitted = _our_fit(case, seed)
    peers = [fit(fitted.points.T, fitted.outputs[0]) for fit in _PEERS.values()]
    models = [case.model, lambda rows: fitted(rows.T)[0], *peers]
    results = sc.analyze(
        lambda rows: np.column_stack([model(rows) for model in models]),
        case.inputs,
        outputs=range(len(models)),
        method="quadrature"
        if len(case.inputs) <= 3
        else "sampling"
        if len(case.inputs) <= 6
        else "orderings",
        budget=_INTEGRATING_RUNS,
    )
    truth, *others = (result.shapley for result in results.values())
    return np.asarray(others - truth)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seeds", type=int, default=5)
    seeds = parser.parse_args().seeds
    ot.Log.Show(ot.Log.NONE)
    print_header(f"RMSE that the fit causes, over {seeds} seeds", ["Case", "Runs", "Emulator", *_PEERS])
    for name, case in FEW_RUNS.items():
        errors = np.array([_errors(case, seed) for seed in range(seeds)])
        print_row([name, case.runs, *(f"{rmse:.1e}" for rmse in np.sqrt((errors**2).mean(axis=(0, 2))))])


if __name__ == "__main__":
    with threadpool_limits(1, user_api="blas"):
        main()
