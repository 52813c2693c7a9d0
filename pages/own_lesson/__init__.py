"""A teacher's own lesson: its steps, its list of contents, and the page on which it is written."""
