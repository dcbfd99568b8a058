"""Semantic roles: features, scores and the reference labeller."""
