"""Shapley effects from a table of observations."""

from .analysis import analyze_table
from .reading import read_table

__all__ = ["analyze_table", "read_table"]
