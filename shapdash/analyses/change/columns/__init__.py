"""Which columns hold the amount, the volume, the cost and the items."""
