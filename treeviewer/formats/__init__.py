"""From bytes to a treebank, and back."""
