"""Test functions, each with its formula, source, inputs and coefficients."""

from .entry import Entry
from .physical import BOREHOLE, CANTILEVER, FLOOD, PORTFOLIO, WING_WEIGHT
from .textbook import EXPONENTIAL, INTERACTION, ISHIGAMI, LINEAR, MAXIMUM, PRODUCT, SOBOL_G

CATALOGUE: dict[str, Entry] = {
    entry.key: entry
    for entry in (
        LINEAR,
        INTERACTION,
        PRODUCT,
        EXPONENTIAL,
        ISHIGAMI,
        SOBOL_G,
        MAXIMUM,
        PORTFOLIO,
        BOREHOLE,
        WING_WEIGHT,
        FLOOD,
        CANTILEVER,
    )
}
