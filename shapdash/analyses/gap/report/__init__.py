"""A gap in words, charts and tables."""
