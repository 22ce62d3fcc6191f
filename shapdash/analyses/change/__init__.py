"""Why a business figure changed between two periods."""
