"""What reading and estimating must agree on about a column of text."""

import pandas as pd

_ANSWERS = "YES|TRUE|FALSE|MALE|LOW|HIGH|OFF|POS|NEG|PASS|FAIL"


def na_is_a_code(cells: pd.Series) -> bool:
    """Whether NA stands among codes such as EU and APAC, and so is North America or Namibia, not a gap."""
    if not (cells == "NA").any():
        return False
    others = pd.Series(cells[cells != "NA"].dropna().unique(), dtype="string")
    is_code = others.str.fullmatch("[A-Z]{2,5}")
    return bool(len(others) and is_code.mean() > 0.5 and not others.str.fullmatch(_ANSWERS).any())
