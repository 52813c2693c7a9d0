"""Shapley effects for dependent inputs."""
