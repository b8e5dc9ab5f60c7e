"""Notebook files and their outputs, on the standard library alone, for both the build and a run."""
