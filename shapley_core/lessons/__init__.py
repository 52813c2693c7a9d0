"""A teacher's own lesson: a study file with steps and homework."""
