"""From a file to a DataFrame. Nothing here estimates anything."""
