"""Joint laws of the inputs: marginals, tied together in independent blocks."""
