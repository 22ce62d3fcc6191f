"""Why two groups differ."""
