"""The search for the segments that moved unlike the rest. docs/change-where.md has the method."""
