"""A model's predictions on a table, explained."""
