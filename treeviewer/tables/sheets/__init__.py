"""A table as data, and its text formats."""
