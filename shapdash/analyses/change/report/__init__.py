"""The report on a change: its finding, charts and tables."""
