"""`analyze`: check the request, choose a route, and freeze its answer."""

from collections.abc import Iterable, Mapping
from concurrent.futures import Executor
from numbers import Real

from .arrays import Model, Progress, Seed
from .errors import InputError
from .inputs.groups import players_of
from .inputs.joint import Inputs
from .inputs.seeds import generator
from .models.formulas import parse_formula
from .models.runs import ConstantOutputError, Runs
from .results import Indices, build_indices
from .routes.cancellation import refuse_if_cancelled
from .routes.choice import METHODS, default_budget, estimate
from .routes.closed_forms import CLOSED_FORM, closed_form


def analyze(
    model: Model | str,
    inputs: Inputs,
    *,
    method: str = "auto",
    budget: int | None = None,
    groups: Mapping[str, Iterable[str]] | None = None,
    rng: Seed = 0,
    progress: Progress | None = None,
    executor: Executor | None = None,
) -> Indices:
    """Shapley effects and Sobol' indices of a model whose inputs may be dependent.

    Parameters
    ----------
    model : callable or str
        Maps an (n, d) array, with columns in the order of ``inputs``, to n outputs; or a formula in the
        inputs' names. A true-or-false output gives the target Shapley effects of that event.
    inputs : Inputs
        The inputs' joint law.
    method : {"auto", "closed form", "quadrature", "hermite", "sampling", "orderings"}
        The route to val(u) = Var E[Y | x_u]. "auto" tries the model out and chooses.
    budget : int, optional
        The most model runs to spend. The default suits a model that takes microseconds.
    groups : mapping from a group's name to its inputs, optional
        Each group is one player. Other inputs stay single.
    rng : int or Generator
        The same seed gives the same result.
    progress : callable, optional
        Called now and then with the fraction of the budget spent. An exception from it stops the work.
    executor : concurrent.futures.Executor, optional
        Runs the model in parallel, with the same result as a serial run.

    Returns
    -------
    Indices

    Examples
    --------
    The model ignores b, which gets ρ²/2 for what it tells of a.

    >>> inputs = Inputs({"a": stats.norm(), "b": stats.norm()}, GaussianCopula(0.8))
    >>> analyze(lambda x: x[:, 0], inputs).shapley.round(3)
    array([0.68, 0.32])

    References
    ----------
    Owen and Prieur (2017), On Shapley value for measuring importance of dependent inputs.
    """
    if not isinstance(inputs, Inputs):
        raise InputError('The inputs must be an Inputs, such as Inputs({"x": stats.norm()}).')
    if isinstance(model, str):
        model = parse_formula(model, inputs.names)
    if not callable(model):
        raise InputError("The model must be a function of an (n, d) array, or a formula as a string.")
    if method not in METHODS:
        raise InputError(f"There is no method {method!r}. Choose from {', '.join(METHODS)}.")
    players = players_of(inputs.names, groups)
    positions = list(players.values())
    is_default = budget is None
    if budget is None:
        budget = default_budget(inputs, positions)
    if not isinstance(budget, Real) or not float(budget).is_integer():
        raise InputError(f"The budget must be a whole number of model runs, not {budget!r}.")
    random = generator(rng)
    runs = Runs(model, inputs.names, int(budget), progress, executor, is_default=is_default)
    found = closed_form(model, inputs, positions) if method in ("auto", CLOSED_FORM.name) else None
    if found is None:
        try:
            found = estimate(method, runs, inputs, positions, random)
        except ConstantOutputError:
            refuse_if_cancelled(model, inputs, 0)  # Its message gives the cause.
            raise
        refuse_if_cancelled(model, inputs, found.variance)
    if progress is not None:
        progress(1.0)
    return build_indices(list(players), found, evaluations=runs.used)
