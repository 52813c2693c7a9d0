"""Models typed as text. A formula is parsed against an allow-list, and never run as Python."""

from .formula import Formula, formula_for, inputs_in, parse_formula, parse_number
from .tokens import FormulaError

__all__ = ["Formula", "FormulaError", "formula_for", "inputs_in", "parse_formula", "parse_number"]
