"""The catalogue of analyses, and the builders of their sheets."""
