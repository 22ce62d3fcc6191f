"""The report on voting power: its finding, charts and tables."""
