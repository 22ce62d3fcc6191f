"""Pieces that every command uses: reading flags and files, and printing a result."""
