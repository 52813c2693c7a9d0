"""A law on three points."""
