"""Which two periods are compared, and over what span."""
