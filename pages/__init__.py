"""The front end: the only code that imports Streamlit."""
