"""Models typed as text. A formula is parsed against an allow-list, and never run as Python."""

from .formula import Formula, parse_formula, parse_number
from .tokens import FormulaError

__all__ = ["Formula", "FormulaError", "parse_formula", "parse_number"]
