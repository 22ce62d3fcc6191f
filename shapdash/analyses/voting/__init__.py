"""Voting power in a parliament, a council or a company."""
