"""`analyze_runs`: indices from runs that were made elsewhere."""

from typing import Any

import pandas as pd

from ..arrays import Progress, Seed
from ..inputs.groups import Groups, players_of
from ..inputs.joint import Inputs
from ..inputs.seeds import generator
from ..results.indices import Indices
from ..results.outputs import OutputIndices, results_of
from .fitting import emulate
from .matching import matched
from .on_rows import from_runs
from .rows import Rows, law_of


def analyze_runs(
    x: Any,
    y: Any,
    inputs: Inputs | pd.DataFrame,
    *,
    groups: Groups | None = None,
    rng: Seed = 0,
    progress: Progress | None = None,
) -> Indices | OutputIndices:
    """Shapley effects and Sobol' indices from finished runs, by way of an emulator.

    The runs may come from `design` or from anywhere else, in any order. Read ``q2`` and ``warnings`` first.

    Parameters
    ----------
    x : DataFrame or (n, d) array
        The inputs of each run. Columns are matched by name, and others are ignored.
    y : Series, DataFrame or array
        The results. A pandas object is matched to ``x`` by its index, or by its column ``run``. A run whose
        result is NaN or absent has failed, and is left out. Each column of a DataFrame that is not
        an input is an output.
    inputs : Inputs or DataFrame
        The law under which the variance is shared out, or rows drawn from it.
    groups : mapping from a group's name to its inputs, optional
        Each group is one player. Other inputs stay single.
    rng : int or Generator
        The same seed gives the same result.
    progress : callable, optional
        Called now and then with the fraction done. An exception from it stops the work.

    Returns
    -------
    Indices
        Or, for a DataFrame ``y``, an `OutputIndices`.

    Examples
    --------
    >>> inputs = Inputs({"a": stats.norm(), "b": stats.norm()})
    >>> x = design(inputs, 40)
    >>> y = (x["a"] + 2 * x["b"]).drop([7, 21])
    >>> analyze_runs(x, y, inputs).shapley.round(2)
    array([0.2, 0.8])
    """
    law, random, report = law_of(inputs), generator(rng), progress or (lambda fraction: None)
    players, finished = players_of(law.names, groups), matched(x, y, law)
    if isinstance(law, Rows):
        outcomes = from_runs(finished, law, list(players.values()), random, report)
    else:
        outcomes = emulate(finished, law, report).outcomes(law, list(players.values()), random, report)
    results = results_of(list(players), outcomes)
    report(1.0)
    return (
        results[0]
        if finished.names is None
        else OutputIndices(dict(zip(finished.names, results, strict=True)))
    )
