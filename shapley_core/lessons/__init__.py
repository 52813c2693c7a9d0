"""What the lessons compute, one module a subject."""
