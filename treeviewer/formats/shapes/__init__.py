"""Trees that are not written in columns: JSON, spaCy's files, typed dependencies and Python's objects."""
