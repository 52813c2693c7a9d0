"""Shapley effects for independent inputs."""
