"""Wrong words grouped into mistakes, the kinds of those, and both in words."""
