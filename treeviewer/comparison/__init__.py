"""The table of gold and system words, and what is scored in it: punctuation, labels and MWEs."""
