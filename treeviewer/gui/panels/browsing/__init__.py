"""The left pane and its lists."""
