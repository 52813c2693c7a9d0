"""Own data: the page, its source of tables, and its controls."""
