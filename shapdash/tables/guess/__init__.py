"""Step 2: the rules that fill in a `Layout`, wherever the user has not."""
