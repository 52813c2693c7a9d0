"""A view: the tree that a page builds, the views that pages share, the renderer, and saving."""
