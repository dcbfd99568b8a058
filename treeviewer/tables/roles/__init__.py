"""The tables of semantic roles."""
