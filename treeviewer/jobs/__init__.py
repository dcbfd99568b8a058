"""Each output as one record, and the function that runs it."""
