"""Views as one HTML file that needs no server: the pages, rehearsed, with their frames."""
