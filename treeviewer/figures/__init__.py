"""Arc layout, TikZ, charts and the report. Only `qt` imports Qt."""
