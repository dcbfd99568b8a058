"""Drawing a table's chart with matplotlib."""
