"""The tables that sum up many treebanks."""
