"""The design as a file."""

from collections.abc import Sequence

import pandas as pd

from ..errors import InputError
from ..files.keys import RUN, plain_labels
from ..files.run_files import RunFile
from ..inputs.joint import Inputs
from .designs import design
from .pairing import disagreement


def design_text(inputs: Inputs, runs: int, seed: int, earlier: Sequence[RunFile] = ()) -> str:
    """CSV at full precision. A whole number has no point, as the program may want an integer.

    No run takes a number that one of the ``earlier`` designs has given to other inputs.
    """
    if RUN in inputs.names:
        raise InputError(f"An input is named {RUN}, as the design's first column is. Rename the input.")
    table = design(inputs, runs, rng=seed)
    table.index += _first_number(table, [file.table for file in earlier])
    return str(table.to_csv(lineterminator="\n", float_format=lambda x: repr(float(x)).removesuffix(".0")))


def _first_number(table: pd.DataFrame, earlier: Sequence[pd.DataFrame]) -> int:
    """That of an earlier design which this one extends, or else one past them all."""
    numbers = [labels for one in earlier if (labels := plain_labels(one.index).dropna()).dtype.kind == "f"]
    for first in sorted({0, *(int(labels.min()) for labels in numbers)}):
        shifted = table.set_axis(table.index + first)
        if not any(disagreement(shifted, one, table.columns) for one in earlier):
            return first
    return max((int(labels.max()) + 1 for labels in numbers), default=0)
