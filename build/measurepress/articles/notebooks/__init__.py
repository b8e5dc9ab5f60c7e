"""A notebook as an article: its prose is Markdown like any other, and its outputs become our blocks."""
