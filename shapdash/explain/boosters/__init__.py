"""XGBoost, LightGBM and CatBoost models as plain trees. No library is needed to read a file."""
