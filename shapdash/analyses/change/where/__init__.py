"""Where a change happened."""
