"""The ways to fill in val(u)."""
