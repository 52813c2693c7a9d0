"""Why the shares are what they are: the spread of Y shrinks as inputs become known."""
