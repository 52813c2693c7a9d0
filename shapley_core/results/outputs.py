"""The result for several outputs of one model or table."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from ..errors import InputError
from ..estimates import Estimate, Outcome, ValueTable
from .indices import KINDS, Indices, build_indices, half_widths, has_value_table, least_precision, value_table

MAX_OUTPUTS = 1000


class OutputIndices(Mapping[Hashable, Indices]):
    """A mapping from each output, by its name or time, to its `Indices`. All come from the same runs.

    An output that does not vary has NaN for its shares, and a note that says so.

    Examples
    --------
    >>> inputs = Inputs({"a": stats.norm(), "b": stats.norm()})
    >>> results = analyze(lambda x: x[:, :1] + x[:, 1:] * [0, 1, 2], inputs, outputs=[0, 1, 2])
    >>> results[2].shapley.round(3)
    array([0.2, 0.8])
    """

    def __init__(self, results: Mapping[Hashable, Indices]) -> None:
        self._results = dict(results)

    def __getitem__(self, output: Hashable) -> Indices:
        return self._results[output]

    def __iter__(self) -> Iterator[Hashable]:
        return iter(self._results)

    def __len__(self) -> int:
        return len(self._results)

    def __repr__(self) -> str:
        return f"OutputIndices({len(self)} outputs of {', '.join(next(iter(self.values())).names)})"

    def _repr_html_(self) -> str:
        from ..reporting.notebook import outputs_html  # It imports this module.

        return outputs_html(self)

    def aggregate(self) -> Indices:
        """The shares of the summed variance: each output counts by its variance, so they need a common unit.

        Returns
        -------
        Indices
            It carries the warnings of every output.

        Examples
        --------
        >>> inputs = Inputs({"a": stats.norm(), "b": stats.norm()})
        >>> analyze(lambda x: x * [1, 2], inputs, outputs=["y", "z"]).aggregate().shapley.round(3)
        array([0.2, 0.8])
        """
        results = [result for result in self.values() if is_defined(result)]
        variances = np.array([result.variance for result in results])
        weights = variances / variances.sum()
        # The outputs' errors come from the same runs, so they are added as if they all pulled one way.
        roots, doubts = np.sqrt(weights), np.array([result._variance_margin for result in results])
        each = np.array([[getattr(result, kind) for kind in KINDS] for result in results])
        shares = np.tensordot(weights, each, 1)
        margins = np.array([[half_widths(result, kind) for kind in KINDS] for result in results])
        margins = np.sqrt(np.tensordot(weights, margins**2 + (doubts * (each - shares).T).T ** 2, 1))
        table = None
        if all(map(has_value_table, results)):
            tables = [value_table(result) for result in results]
            values = weights @ np.array([one.values for one in tables])
            rows = [root * one.rows() for root, one in zip(roots, tables, strict=True)]
            rows.append((roots * doubts)[:, None] * (np.array([one.values for one in tables]) - values))
            table = ValueTable(values, np.vstack(rows), float(weights @ [one.slack for one in tables]))
        precision, first = least_precision(results), results[0]
        estimate = Estimate(first.method, precision, shares, margins, variances.sum(), table, doubts_of(self))
        if first.q2 is not None:
            estimate = replace(estimate, q2=float(weights @ [result.q2 or 0 for result in results]))
        summed = f"These are shares of the summed variance of {len(self)} outputs."
        estimate = replace(
            estimate,
            evaluations=first.evaluations,
            constants=first._constants,
            fitted_rows=first._fitted_rows,
        )
        return build_indices(first.names, estimate.noted(summed))

    def to_frame(self) -> pd.DataFrame:
        """The indices as one table.

        Returns
        -------
        DataFrame
            One row for each output and input, with the columns of `Indices.to_frame`.

        Examples
        --------
        >>> inputs = Inputs({"a": stats.norm(), "b": stats.norm()})
        >>> analyze(lambda x: x, inputs, outputs=["y", "z"]).to_frame().index.names
        FrozenList(['output', 'input'])
        """
        outputs = pd.Index(list(self), tupleize_cols=False)
        frame = pd.concat([result.to_frame() for result in self.values()])
        index = [outputs.repeat(len(frame) // len(self)), frame.index]
        return frame.set_axis(pd.MultiIndex.from_arrays(index, names=["output", "input"]))

    def plot(self, kind: str = "shapley") -> go.Figure:
        """Shares over time with the variance beside them, or a heat map if the outputs have names.

        Parameters
        ----------
        kind : {"shapley", "first_order", "total_order"}

        Returns
        -------
        plotly.graph_objects.Figure

        Examples
        --------
        >>> inputs = Inputs({"a": stats.norm(), "b": stats.norm()})
        >>> analyze(lambda x: x, inputs, outputs=["y", "z"]).plot().data[0].type
        'heatmap'
        """
        from ..plots.outputs import output_figure  # The plots import this module.

        if kind not in KINDS:
            raise InputError(f"There is no kind of index {kind!r}. Choose from {', '.join(KINDS)}.")
        return output_figure(self, kind).plotly()


def doubts_of(results: OutputIndices) -> list[str]:
    """One for each kind of doubt. Those of one kind differ only in their figures."""
    kinds: dict[str, list[tuple[Hashable, str]]] = {}
    for output, result in results.items():
        for warning in result.warnings:
            kinds.setdefault(re.sub(r"[\d.,%−-]", "", warning), []).append((output, warning))
    return [
        f"Output {cases[0][0]}{f' and {len(cases) - 1} more' * (len(cases) > 1)}: {cases[0][1]}"
        for cases in kinds.values()
    ]


def results_of(names: Sequence[str], outcomes: Sequence[Outcome | Indices]) -> list[Indices]:
    """A result for each output. One without an answer, such as a series at its start, gets NaN and a note.

    That is no reason to refuse the others. But if none has an answer, the first refusal is raised.
    """
    results = [build_indices(names, one) if isinstance(one, Estimate) else one for one in outcomes]
    answered = [result for result in results if isinstance(result, Indices)]
    if not answered:
        raise next(refusal for refusal in results if isinstance(refusal, InputError))
    undefined = replace(
        Estimate.undefined(answered[0].method, len(names)), evaluations=answered[0].evaluations
    )
    return [
        one if isinstance(one, Indices) else build_indices(names, undefined.noted(str(one)))
        for one in results
    ]


def is_defined(result: Indices) -> bool:
    return not np.isnan(result.shapley).any()


def checked_outputs(outputs: Iterable[Hashable]) -> list[Hashable]:
    listed = [] if isinstance(outputs, str) or not isinstance(outputs, Iterable) else list(outputs)
    listed = [output.item() if isinstance(output, np.number | np.str_) else output for output in listed]
    if not listed or not all(isinstance(output, Hashable) and output == output for output in listed):
        raise InputError('Give outputs as a list of their names or times, such as ["peak", "total"].')
    if len(listed) > MAX_OUTPUTS:
        raise InputError(f"There are {len(listed):,} outputs, and the limit is {MAX_OUTPUTS:,}.")
    if repeated := [output for output, count in Counter(listed).items() if count > 1]:
        raise InputError(f"The output {repeated[0]!r} is listed twice.")
    return listed
