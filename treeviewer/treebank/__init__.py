"""The columnar treebank, the shape of its trees, and problems with file and line."""
