"""Results in, Plotly figures out. They work in a notebook as they do in the app."""
