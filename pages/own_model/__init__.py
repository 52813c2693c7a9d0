"""Own model: the page, and the controls that between them make a `Study`."""
