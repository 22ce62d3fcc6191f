"""The gap between two groups' means, split between the drivers that differ."""
