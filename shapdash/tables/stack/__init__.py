"""Several files or sheets as one table. `stacking.py` runs the steps."""
