"""Finding the items that are sums of other items, by arithmetic alone."""
