"""Conditional laws, against statsmodels' copulas."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from scipy.integrate import quad
from scipy.special import ndtr, ndtri
from statsmodels.distributions.copula import api as peer

import shapley_core as sc
from benchmarks.references import named
from shapley_core.inputs.families import FAMILIES, copula_with_tau
from shapley_core.inputs.marginals import as_marginal

CORR = np.array([[1, 0.6, -0.3], [0.6, 1, 0.2], [-0.3, 0.2, 1]])
COPULAS = {
    "Gaussian": (sc.GaussianCopula(CORR), peer.GaussianCopula(CORR, k_dim=3), 3),
    "Student": (sc.StudentCopula(CORR, 4), peer.StudentTCopula(CORR, 4, k_dim=3), 3),
    "Clayton, 2": (sc.ClaytonCopula(2), peer.ClaytonCopula(2), 2),
    "Clayton, 4": (sc.ClaytonCopula(0.7), peer.ClaytonCopula(0.7, k_dim=4), 4),
    "Gumbel, 2": (sc.GumbelCopula(1.05), peer.GumbelCopula(1.05), 2),
    "Gumbel, 4": (sc.GumbelCopula(2.5), peer.GumbelCopula(2.5, k_dim=4), 4),
    "Frank, 4": (sc.FrankCopula(5), peer.FrankCopula(5, k_dim=4), 4),
    "Frank, negative": (sc.FrankCopula(-4), peer.FrankCopula(-4), 2),
}


def block_copula(copula, size):
    return copula.parts([f"x{j}" for j in range(size)], list(range(size)))[0][1]


@pytest.mark.parametrize("name", COPULAS)
@pytest.mark.parametrize("shift", [0, 1])
def test_the_last_conditional_quantile_matches_the_peer_density(name, shift):
    copula, other, size = COPULAS[name]
    order = tuple(np.roll(range(size), shift))
    known, probability = np.array([0.3, 0.55, 0.4])[: size - 1], 0.8
    columns = [ndtri([u]) for u in known]
    (drawn,) = block_copula(copula, size).complete(columns, [ndtri([probability])], order)

    def density(last):
        return float(np.ravel(other.pdf(np.append(known, last)[np.argsort(order)][None]))[0])

    below, whole = (quad(density, 0, end, epsabs=1e-9)[0] for end in (ndtr(drawn[0]), 1))
    assert below / whole == pytest.approx(probability, abs=1e-6)


@pytest.mark.parametrize("name", ["Clayton, 4", "Gumbel, 4", "Frank, 4"])
def test_draws_follow_the_peer_distribution(name):
    copula, other, size = COPULAS[name]
    draws = named([stats.uniform()] * size, copula).sample(100_000).to_numpy()
    for corner in ([0.2, 0.5, 0.9, 0.4], [0.9] * 4, [0.1] * 4):
        assert (draws < corner).all(axis=1).mean() == pytest.approx(other.cdf(corner), abs=0.005)


@pytest.mark.parametrize("family", FAMILIES)
@pytest.mark.parametrize("tau", [-0.2, 0.2, 0.9])
def test_every_family_reaches_the_asked_tau(family, tau):
    if abs(tau) > FAMILIES[family].strongest_tau:
        with pytest.raises(sc.InputError, match="reaches only"):
            copula_with_tau(family, tau)
        return
    draws = named([stats.norm()] * 2, copula_with_tau(family, tau)).sample(40_000)
    assert stats.kendalltau(draws.x1, draws.x2).statistic == pytest.approx(tau, abs=0.01)


@pytest.mark.parametrize(
    "copula",
    [
        *(entry[0] for entry in COPULAS.values()),
        sc.FGMCopula(-1),
        sc.ClaytonCopula(200),
        sc.GumbelCopula(100),
        sc.FrankCopula(400),
        sc.GumbelCopula(3).reflected(),
    ],
    ids=repr,
)
def test_the_conditional_distribution_inverts_the_draw(copula):
    size = 3 if isinstance(copula, sc.GaussianCopula | sc.StudentCopula) else 2
    copula, order = block_copula(copula, size), tuple(range(size))[::-1]
    noise = list(np.random.default_rng(0).uniform(-4, 4, (size, 500)))
    *known, last = copula.complete([], noise, order)
    assert_allclose(copula.noise_of(known, last, order), noise[-1], atol=1e-4)


@pytest.mark.parametrize("copula", [sc.ClaytonCopula(3), sc.GumbelCopula(1.5), sc.FrankCopula(8)], ids=repr)
def test_marginals_stay_uniform_in_a_hundred_dimensions(copula):
    draws = named([stats.uniform()] * 100, copula).sample(1000)
    assert stats.kstest(draws.x100, "uniform").pvalue > 0.01


@pytest.mark.parametrize(
    "law", [stats.gamma(0.2), stats.beta(0.5, 3), stats.triang(0.2), stats.cauchy(), stats.truncnorm(-1, 3)]
)
def test_tabulated_quantiles_match_scipy_far_into_both_tails(law):
    scores = np.linspace(-7, 7, 2001)
    expected = np.where(scores < 0, law.ppf(ndtr(scores)), law.isf(ndtr(-scores)))
    assert_allclose(as_marginal("x", law).values(scores), expected, rtol=1e-6, atol=1e-9)


@pytest.mark.parametrize("family", [family for family in FAMILIES.values() if family.strongest_tau < 1])
@pytest.mark.parametrize("sign", [-1, 1])
def test_a_weak_family_reaches_its_stated_limits_with_either_sign(family, sign):
    tau, spearman = sign * float(family.strongest_tau), sign * float(family.strongest_spearman)
    draws = named([stats.norm()] * 2, copula_with_tau(family.key, tau)).sample(40_000)
    assert stats.kendalltau(draws.x1, draws.x2).statistic == pytest.approx(tau, abs=0.01)
    assert stats.spearmanr(draws.x1, draws.x2).statistic == pytest.approx(spearman, abs=0.015)
    assert family.tau_from_spearman(np.array(spearman)) == pytest.approx(tau)


def test_the_limit_of_fgm_is_given_as_a_rho():
    with pytest.raises(sc.InputError, match=r"2/9, which is \|ρ\| ≤ 0\.342"):
        copula_with_tau("fgm", 0.9)
