"""The analyses of the `shapdash` command."""
