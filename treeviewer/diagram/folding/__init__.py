"""Showing a part of a sentence, with the other words in folds."""
