"""The reader of formats with one word on each line and its fields in columns."""
