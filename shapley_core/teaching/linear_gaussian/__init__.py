"""A linear model of normal inputs."""
