"""One sentence as plain data for drawing, and its mistakes in words."""
