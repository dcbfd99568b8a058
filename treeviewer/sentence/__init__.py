"""The view of one sentence as plain data, its folding, and its errors in words."""
