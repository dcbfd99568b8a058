"""Widgets and prompts that several panels and dialogs share."""
