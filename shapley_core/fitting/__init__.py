"""From measured rows to a law, and how unsure that leaves every answer."""
