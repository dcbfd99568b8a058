"""Gold against one system: sentence matching, word alignment, scoring settings and the table."""
