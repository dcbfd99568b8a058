"""What a training file has, beside what the gold has."""
