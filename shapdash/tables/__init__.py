"""Users' files become tables in three steps: `cells`, a `Layout` of decisions, and `apply`."""
