"""The ANOVA of two independent inputs."""
