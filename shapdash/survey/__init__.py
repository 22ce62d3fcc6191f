"""From a survey tool's answers to numbers that a regression can use."""
