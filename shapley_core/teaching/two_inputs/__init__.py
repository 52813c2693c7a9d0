"""Closed forms for two inputs."""
