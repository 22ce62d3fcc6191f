"""Which amounts can be added up, and with what sign."""
