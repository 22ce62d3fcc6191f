"""Coalition games: players, a value for each coalition, and fair ways to split the whole."""
