"""What an analysis returns: the indices of one output, or of several."""
