"""The parts of the own-data page."""
