"""The Explorer: the home page, its controls, and the views that only it has."""
