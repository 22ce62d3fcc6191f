"""A regression's R², split between its predictors."""
