"""The report on a team's payouts: its finding, charts and tables."""
