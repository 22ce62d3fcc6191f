"""What every analysis's setup has in common, and the JSON that it is saved and shared as."""
