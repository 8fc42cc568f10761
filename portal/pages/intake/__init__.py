"""Getting documents in, and watching the work."""
