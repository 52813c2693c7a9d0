"""Names for inputs, from the headings of a table."""

import re
from collections.abc import Sequence
from contextlib import suppress

from ..errors import InputError
from ..models.formulas import inputs_in
from ..models.formulas.tokens import is_name, plain
from .document import MAX_NAME_LENGTH


def input_names_for(headings: Sequence[str]) -> list[str]:
    """Each is one that a formula can use: "Wind (m/s)" becomes Wind_m_s."""
    names: list[str] = []
    for heading in headings:
        stem = re.sub(r"\W+", "_", plain(heading)).strip("_")[: MAX_NAME_LENGTH - 8]
        name = stem = stem if _is_free(stem) else f"x_{stem}".rstrip("_")
        while name in names:
            name = (
                f"{stem}_{sum(other.startswith(stem) for other in names) + 1}" if name == stem else f"{name}_"
            )
        names.append(name)
    return names


def _is_free(word: str) -> bool:
    """A function, a constant or a keyword is not."""
    with suppress(InputError):
        return is_name(word) and list(inputs_in(word, [])) == [word]
    return False
