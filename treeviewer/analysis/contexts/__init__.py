"""Where a parser fails more than relation and arc length explain, and where two parsers differ."""
