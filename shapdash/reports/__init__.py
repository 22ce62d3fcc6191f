"""Results as findings in words, charts and tables, and as files to take away."""
