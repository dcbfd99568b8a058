"""Scores broken down by relation, cause, feature or any field, of one system or several."""
