"""Models that are run elsewhere, or only on given rows: the runs to make, and indices from those made."""
