"""Users' files, as they really save them, read into clean DataFrames."""
