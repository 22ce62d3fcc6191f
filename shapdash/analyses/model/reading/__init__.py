"""Reading a model's file, or SHAP values that were computed elsewhere."""
