"""Which words are scored and which are right, and the metrics that count them."""
