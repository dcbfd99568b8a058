"""Error analysis of dependency parses."""
