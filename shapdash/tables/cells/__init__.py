"""Step 1: a file's bytes become a grid of cells. No row or column is dropped or interpreted."""
