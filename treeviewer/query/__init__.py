"""Fields, and queries over any list of fields."""
