"""Models, laws and figures that more than one lesson uses."""
