"""Matching the sentences and words of two treebanks. It knows nothing of scoring."""
