"""The report on a split of R²: its finding, charts and tables."""
