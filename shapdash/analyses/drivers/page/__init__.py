"""The controls that their pages share."""
