"""A commute, from its variance to its Shapley effects."""
