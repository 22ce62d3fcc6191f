"""What a user has set up on a page, and the versioned JSON that it is saved and shared as."""
