"""The window: a thin Qt face on the workspace."""
