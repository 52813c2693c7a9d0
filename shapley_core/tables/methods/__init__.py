"""The ways from a table's rows to val(u)."""
