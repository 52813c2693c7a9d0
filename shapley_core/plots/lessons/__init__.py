"""The figures of the lessons, one module a subject."""
