"""A study: a formula, its inputs and the settings of an analysis, kept in a small TOML file."""
