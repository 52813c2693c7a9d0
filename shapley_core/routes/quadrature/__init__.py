"""Deterministic integration: on one grid for up to three inputs, or on a grid for each small block."""
