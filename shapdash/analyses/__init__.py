"""A folder for each analysis, the lesson and Home. Start at `base.py`."""
