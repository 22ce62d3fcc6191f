"""Interventional SHAP values of a fitted model."""
