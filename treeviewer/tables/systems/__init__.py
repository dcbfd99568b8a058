"""The tables of several systems and treebanks."""
