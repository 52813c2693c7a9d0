"""Starting the app, and the processes that work for it."""
