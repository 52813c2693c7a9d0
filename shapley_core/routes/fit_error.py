"""From an emulator's own indices to the model's: set its noise aside, and allow for what the fit misses."""

from dataclasses import replace

import numpy as np

from ..arrays import Array, Players
from ..estimates import Estimate, effective_count
from ..notation import q2_in_figures
from ..surrogates.emulator.emulator import Emulator
from . import residuals, sampling
from .diagnostics import HEAVY_TAILS, POOR_FIT, scarcity, with_missed, with_noise_note
from .on_emulator import NAME
from .scatter import owned, scatter_of

# The half-width that a fit leaves in an effect as large as Var Y is this times √(missed share / runs).
# A smooth model's errors cancel somewhat on an even design, and noise does not. It also misleads the kernel.
_BY_DETAIL, _BY_NOISE = 3.0, 4.8
# A fit lacks twice the covariance of its misses with its predictions. This allows for the error of that.
_BY_FLATNESS = 3.0
# An effect of this many runs' worth of error may pass for none.
_UNNOTICED = 14.0
# A low Q² is put down to a model's own noise if little else can be its cause, and Q² is above this.
_MOSTLY_NOISE = 0.2


def poor_fit(emulator: Emulator, output: int) -> list[str]:
    q2, cause = 1 - emulator.missed[output], "may be"
    if emulator.noise[output]:
        cause = "is random, and may also be"
    elif np.isinf(emulator.noise_error[output]):
        cause = "may be random, or"
    warning = (
        f"The emulator predicts held-out runs poorly (Q² = {q2:.2f}), so the estimate is rough. The "
        f"model {cause} too rough, or have too many inputs that matter, for {len(emulator.weights):,} runs."
    )
    return [warning] if q2 < 1 - POOR_FIT else []


def as_emulated(estimate: Estimate, emulator: Emulator, output: int) -> Estimate:
    q2 = 1 - float(emulator.missed[output])
    note = f"On runs left out of its fit, the emulator has Q² = {q2_in_figures(q2)}."
    return replace(estimate, method=NAME, precision="estimated", q2=q2, notes=[*estimate.notes, note])


def allowing_for_fit(
    emulator: Emulator,
    players: Players,
    output: int,
    estimate: Estimate,
    residual: sampling.Sampled | None = None,
) -> Estimate:
    """An estimate that was made on the emulator, with its residual and widened for the fit's error.

    ``players`` has their positions among the emulator's coordinates.
    """
    outputs, misses, weights = emulator.outputs[output], emulator.misses[output], emulator.weights
    if not np.ptp(outputs):
        return Estimate.undefined(NAME, len(players))
    if not estimate.variance > 0:  # The runs differ, but not by their inputs.
        nothing = np.zeros((3, len(players)))
        estimate = replace(Estimate.undefined(NAME, len(players)), shares=nothing, margins=nothing)

    def spread(terms: Array) -> float:
        """The standard error of a weighted mean. Repeats of a point share what the fit misses there."""
        return float(np.linalg.norm(np.bincount(emulator.sites, terms * weights)))

    held_out = float(emulator.squared_error[output])
    # A fit to pure noise may be so flat that its variance would be lost in rounding.
    estimate = replace(estimate, variance=max(estimate.variance, 1e-9 * held_out))
    whole, error = estimate.variance + held_out, spread(misses**2 - held_out)
    scatter = scatter_of(emulator, output, whole)
    noise = scatter.noise
    estimate, unplaced = residuals.added(estimate, residual, held_out - noise, error)
    unplaced *= 1 - noise / whole
    # Errors count for more where the output is far from its mean, and where the runs are sparse.
    offsets = np.sqrt((outputs - misses - estimate.mean) ** 2 / (whole - noise))
    leverage = max(spread(misses), spread(misses * offsets)) / np.sqrt(whole)
    factor = _BY_DETAIL + (_BY_NOISE - _BY_DETAIL) * noise / (held_out or 1)
    # An error that rests on a few runs is more often too low than too high.
    skew = 1 + 1.5 / np.sqrt(effective_count(weights * misses**2 / (held_out or 1) + 1e-100))
    alone = owned(emulator, output, held_out - noise + scatter.may_be_detail) / whole
    # A fit that smooths a ridge away is too flat, and lacks more variance than its misses have.
    too_flat = max(weights @ (misses * (outputs - misses - estimate.mean)), 0) / whole
    too_flat *= _BY_FLATNESS * (1 - noise / (held_out or 1)) * np.sqrt(np.clip(4 * estimate.shares[0], 0, 1))
    estimate = estimate.doubting(too_flat * (residual is None))
    estimate = with_missed(estimate.diluted(noise / whole), unplaced, factor * leverage).doubting(
        np.hypot([alone[group].max() for group in players], _UNNOTICED * leverage**2),
        together=_UNNOTICED * leverage**2,
        noise=np.hypot(2.5 * skew * error * bool(noise), scatter.may_be_noise) / whole,
    )
    # What a poor fit leaves may be an interaction of inputs that it sees nothing of. Of that, one of a pair
    # has half, and none alone.
    unknown = unplaced * min(2 * unplaced, 1) + scatter.may_be_detail / whole
    parts = [
        [1 if len(group) > 1 or len(players) == 1 else part for group in players] for part in (0.5, 0.1, 1)
    ]
    estimate = estimate.widened(unknown, np.array(parts))
    # What the inner route says of its own work is of no use to someone who did not choose it.
    warnings = [warning for warning in estimate.warnings if warning == HEAVY_TAILS]
    warnings += scarcity(outputs, weights)[1]
    if not (noise and max(unknown, unplaced) < POOR_FIT and emulator.missed[output] < 1 - _MOSTLY_NOISE):
        warnings += poor_fit(emulator, output)
    mean_margin = np.hypot(estimate.mean_margin, 2 * spread(misses))
    estimate = replace(estimate, mean_margin=mean_margin, warnings=[]).warned(*warnings)
    return as_emulated(estimate, emulator, output)


def with_scatter_note(estimate: Estimate, emulator: Emulator, output: int) -> Estimate:
    if not estimate.unexplained or np.isfinite(emulator.noise_error[output]):
        return with_noise_note(estimate)
    advice = "It looks like noise, and is taken for that."
    if scatter_of(emulator, output, 0).may_be_detail:
        advice = (
            "It may be noise, or detail too fine for these runs, and the intervals allow for both. "
            "If the model is random, run some points twice to narrow them."
        )
    return estimate.noted(
        f"The results scatter about the fit by {estimate.unexplained:.1%} of the variance, which is left "
        f"unexplained. {advice}"
    )
