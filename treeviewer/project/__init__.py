"""Notes and saved work."""
