"""The reference labeller of semantic roles."""
