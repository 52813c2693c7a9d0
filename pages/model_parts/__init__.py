"""The Own model page's controls, which between them make a `Study`."""
