"""A bonus or a bill, split by what each player adds."""
