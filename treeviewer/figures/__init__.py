"""Arc layout, the painter, exporters, charts and the report."""
