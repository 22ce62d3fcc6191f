"""Weighted voting: rules, power indices and winning coalitions."""
