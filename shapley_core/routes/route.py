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

    #: One for each output, with moments in the standardised units of `Runs`.
    estimate: Callable[[Runs, Inputs, Players, np.random.Generator], list[Estimate]]
    least_budget: Callable[[Inputs, Players], int]
    applies: Callable[[Inputs, Players], bool] = lambda inputs, players: True
    #: Where it applies, as a sentence for whoever asks for it elsewhere.
    scope: str = ""
    #: Whether it takes any output and answers in a moment. The emulator is slow, and rare events are special.
    is_quick: bool = True
    is_random: bool = True
    #: Whether it tells a model's own randomness from the effect of the inputs.
    takes_noise: bool = True

    def needs(self, runs: Runs, inputs: Inputs, players: Players) -> int:
        """The least budget, with room for running a noisy model twice at some points."""
        least = self.least_budget(inputs, players)
        return least + least // (len(players) + 1) * bool(runs.is_noisy.any() and self.takes_noise)

    def is_affordable(self, runs: Runs, inputs: Inputs, players: Players, part: float) -> bool:
        """Whether it suits what is known of the model, and needs no more than this part of the runs left."""
        suits = self.applies(inputs, players) and (self.takes_noise or not runs.is_noisy.any())
        return suits and self.needs(runs, inputs, players) <= part * runs.left
