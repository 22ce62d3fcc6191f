"""Finding the members and their weights in a table."""
