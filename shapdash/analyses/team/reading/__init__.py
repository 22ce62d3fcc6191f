"""Finding a table of coalitions, or a log of results, in a file."""
