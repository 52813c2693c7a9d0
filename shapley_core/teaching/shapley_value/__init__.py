"""The Shapley value of a small game."""
