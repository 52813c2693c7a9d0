"""Shapley effects beside the other measures of importance."""
