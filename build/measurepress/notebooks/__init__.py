"""Notebook files, their outputs, and running their cells. Only `shell` needs more than Python's library."""
