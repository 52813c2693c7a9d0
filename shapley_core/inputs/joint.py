"""The joint law of a model's inputs."""

from collections.abc import Mapping
from copy import copy
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from ..arrays import Array, Seed
from ..errors import InputError
from .blocks import Block
from .copula import Copula, checked_parameter
from .dirichlet import DirichletCopula
from .fit import Fit
from .marginals import Continuous, Discrete, as_marginal, is_constant
from .salib import salib_marginals
from .seeds import generator

MAX_INPUTS = 100
_STANDARD = Continuous(stats.norm())


class Inputs:
    """Named inputs, their marginal laws and their dependence.

    Parameters
    ----------
    marginals : mapping from name to law, or Inputs
        A frozen SciPy distribution, a SciPy random variable, or a number for a constant input.
        The order is that of the model's columns. Other `Inputs` lend their marginals, and not their copula.
    copula : optional
        One copula for all inputs, or a mapping from tuples of names to copulas. The tuples are
        independent of each other and of any input left out.

    Examples
    --------
    >>> laws = {"a": stats.norm(), "b": stats.expon(), "k": 3.0}
    >>> Inputs(laws, {("a", "b"): ClaytonCopula(2)}).names
    ('a', 'b', 'k')
    """

    def __init__(
        self, marginals: "Mapping[str, Any] | Inputs", copula: Copula | Mapping[Any, Copula] | None = None
    ) -> None:
        self._fit: Fit | None = None
        if isinstance(marginals, Inputs):
            self._fit = marginals._fit and replace(marginals._fit, dependence=(), measured=None, notes=())
            marginals = dict(zip(marginals.names, marginals_of(marginals), strict=True))
        if not isinstance(marginals, Mapping) or not marginals:
            raise InputError('Give the inputs as a mapping from name to law, such as {"x": stats.norm()}.')
        if len(marginals) > MAX_INPUTS:
            raise InputError(f"There are {len(marginals)} inputs, and the limit is {MAX_INPUTS}.")
        if not all(isinstance(name, str) and name for name in marginals):
            raise InputError("Every input's name must be a non-empty string.")
        self.names: tuple[str, ...] = tuple(marginals)
        self._marginals = tuple(as_marginal(name, law) for name, law in marginals.items())
        self._copula = copula
        self._blocks = self._split()

    @classmethod
    def dirichlet(cls, weights: Mapping[str, float]) -> "Inputs":
        """Positive inputs that sum to 1.

        Parameters
        ----------
        weights : mapping from name to number
            The concentration parameters, each at least 0.05.

        Returns
        -------
        Inputs

        Examples
        --------
        >>> Inputs.dirichlet({"a": 1, "b": 2, "c": 3}).sample(2).sum(axis=1).round(6).tolist()
        [1.0, 1.0]
        """
        if not isinstance(weights, Mapping) or len(weights) < 2:
            raise InputError('A Dirichlet law needs two or more weights, such as {"a": 1, "b": 1}.')
        copula = DirichletCopula(
            [checked_parameter(f"The weight of {name!r}", w, 0.05, 1e6) for name, w in weights.items()]
        )
        return cls({name: copula.marginal(index) for index, name in enumerate(weights)}, copula)

    @classmethod
    def from_salib(
        cls, problem: Mapping[str, Any], copula: Copula | Mapping[Any, Copula] | None = None
    ) -> "Inputs":
        """The inputs of a SALib problem, with any dependence that SALib could not state.

        Parameters
        ----------
        problem : dict
            With ``names``, ``bounds`` and perhaps ``dists``, read as SALib reads them. Its ``groups`` are no
            part of the law: give them to `analyze`.
        copula : optional
            As for `Inputs`.

        Returns
        -------
        Inputs

        Examples
        --------
        >>> problem = {"names": ["a", "b"], "bounds": [[0, 1], [5, 2]], "dists": ["norm", "norm"]}
        >>> analyze("a + b", Inputs.from_salib(problem)).shapley.round(3)
        array([0.2, 0.8])
        """
        return cls(salib_marginals(problem), copula)

    @classmethod
    def fit(
        cls,
        frame: pd.DataFrame,
        *,
        laws: Mapping[str, Any] | None = None,
        copula: str | Copula | Mapping[Any, str | Copula] | None = None,
    ) -> "Inputs":
        """A law fitted to measured rows. Every answer under it allows for how unsure the fit is.

        Each column gets a named law, or its own distribution if none fits. Each set of dependent columns gets
        a copula. Printing the result shows the choices.

        Parameters
        ----------
        frame : DataFrame
            Up to 20 columns of numbers, each an input, and at least 20 complete rows.
        laws : mapping from a column to a law, optional
            A name such as "gamma" is fitted. A SciPy distribution or a number is taken as known.
        copula : optional
            A name such as "clayton" is fitted to every dependent set. A copula, or "independent", is taken as
            known. A mapping gives either for each tuple of columns, and leaves the others to the fit.

        Returns
        -------
        Inputs

        Examples
        --------
        >>> truth = Inputs({"a": stats.norm(), "b": stats.expon()}, ClaytonCopula(2))
        >>> result = analyze("a + 2*b", Inputs.fit(truth.sample(200)))
        >>> low, high = result.shapley_interval[1]
        >>> bool(low < analyze("a + 2*b", truth).shapley[1] < high)
        True
        """
        from ..fitting.law import fitted_inputs  # It imports this module.

        return fitted_inputs(frame, laws, copula)

    def __len__(self) -> int:
        return len(self.names)

    def __repr__(self) -> str:
        stated = f"Inputs({', '.join(self.names)}; copula={self._copula!r})"
        if self._fit is None:
            return stated
        return "\n".join([f"{stated}, fitted to {self._fit.rows:,} rows", *self._fit.notes])

    def independent(self) -> "Inputs":
        """The same marginals with no dependence.

        Returns
        -------
        Inputs

        Examples
        --------
        >>> inputs = Inputs({"a": stats.norm(), "b": stats.norm()}, GaussianCopula(0.8))
        >>> analyze("a", inputs.independent()).shapley
        array([1., 0.])
        """
        return Inputs(self)

    def sample(self, size: int, rng: Seed = 0) -> pd.DataFrame:
        """Independent draws from the joint law.

        Parameters
        ----------
        size : int
            The number of draws.
        rng : int or Generator
            The same seed gives the same draws.

        Returns
        -------
        DataFrame
            One row a draw, and one column an input.

        Examples
        --------
        >>> Inputs({"a": stats.norm(), "b": stats.expon()}).sample(5).shape
        (5, 2)
        """
        rows = int(checked_parameter("The number of draws", size, 1, 1e9))
        noise = generator(rng).standard_normal((len(self), rows))
        return pd.DataFrame(points_from_noise(self, noise).T, columns=self.names)

    def _split(self) -> tuple[Block, ...]:
        blocks: list[Block] = []
        listed: set[str] = set()
        for names, joint in stated_copulas(self).items():
            if not isinstance(joint, Copula):
                raise InputError(f"Expected a copula such as GaussianCopula(0.5), not {joint!r}.")
            if not isinstance(names, tuple):
                raise InputError(f'A copula\'s inputs are a tuple such as ("a", "b"), not {names!r}.')
            for name in names:
                if name not in self.names:
                    raise InputError(f"A copula names {name!r}, which is not an input.")
                if name in listed:
                    raise InputError(f"{name!r} is listed twice among the copulas. It can be in one block.")
                listed.add(name)
            positions = [self.names.index(name) for name in names]
            varying = [index for index, at in enumerate(positions) if not is_constant(self._marginals[at])]
            for inside, part in joint.parts(names, varying):
                at = tuple(positions[index] for index in inside)
                blocks.append(Block(at, tuple(self._marginals[position] for position in at), part))
        joined = {position for block in blocks for position in block.positions}
        blocks += [Block((at,), (law,)) for at, law in enumerate(self._marginals) if at not in joined]
        return tuple(sorted(blocks, key=lambda block: min(block.positions)))


def blocks_of(inputs: Inputs) -> tuple[Block, ...]:
    """The independent blocks, which between them hold every input once."""
    return inputs._blocks


def marginals_of(inputs: Inputs) -> tuple[Any, ...]:
    return inputs._marginals


def fit_of(inputs: Inputs) -> Fit | None:
    """None for a law that is known."""
    return inputs._fit


def with_fit(inputs: Inputs, fit: Fit | None) -> Inputs:
    fitted = copy(inputs)
    fitted._fit = fit
    return fitted


def stated_copulas(inputs: Inputs) -> Mapping[Any, Copula]:
    """As they were given, even those that join nothing, such as one with a correlation of 0."""
    if isinstance(inputs._copula, Mapping):
        return inputs._copula
    return {} if inputs._copula is None else {inputs.names: inputs._copula}


def copulas_of(inputs: Inputs) -> dict[tuple[str, ...], Copula]:
    """The dependent blocks, as `Inputs` takes them."""
    return {
        tuple(inputs.names[at] for at in block.positions): block.copula
        for block in blocks_of(inputs)
        if block.copula is not None
    }


def in_scores(inputs: Inputs) -> Inputs:
    """The same law, with each continuous input replaced by its normal score."""
    laws = [law if isinstance(law, Discrete) else _STANDARD for law in marginals_of(inputs)]
    return Inputs(dict(zip(inputs.names, laws, strict=True)), copulas_of(inputs))


def points_from_scores(inputs: Inputs, scores: Array) -> Array:
    """Normal scores to input values, both (d, n)."""
    return np.array([law.values(row) for law, row in zip(marginals_of(inputs), scores, strict=True)])


def points_from_noise(inputs: Inputs, noise: Array) -> Array:
    """Independent standard normal noise to input values, both (d, n)."""
    points = np.empty_like(noise)
    for block in blocks_of(inputs):
        rows = list(block.positions)
        points[rows] = block.values(block.scores(noise[rows]))
    return points
