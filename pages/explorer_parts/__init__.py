"""The Explorer page's controls, and the views that only it has."""
