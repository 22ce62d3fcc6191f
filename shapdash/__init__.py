"""Who deserves how much of this result? Shapley values for votes, teams, R² and predictions."""

from shapdash.errors import InputError
from shapdash.regression.attribute import attribute_r2
from shapdash.tables.read import read_table

__all__ = ["InputError", "attribute_r2", "read_table"]
