"""All that the rest of the library knows about a route."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..arrays import Players
from ..estimates import Estimate, Method
from ..inputs.joint import Inputs
from ..models.runs import Runs


@dataclass(frozen=True, kw_only=True)
class Route(Method):
    """A way to val(u) that runs the model. `choice.ROUTES` lists them."""

    estimate: Callable[[Runs, Inputs, Players, np.random.Generator], Estimate]
    least_budget: Callable[[Inputs, Players], int]
    applies: Callable[[Inputs, Players], bool] = lambda inputs, players: True
    #: Where it applies, as a sentence for whoever asks for it elsewhere.
    scope: str = ""
    #: Runs for each point of a curve, which needs less accuracy than a printed number.
    curve_budget: int = 2**15
    is_random: bool = True
