"""Closed and total indices."""
