"""The report on a model's predictions: its finding, charts and tables."""
