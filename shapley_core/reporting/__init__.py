"""A result in words and files: sentences, exports and the report."""
