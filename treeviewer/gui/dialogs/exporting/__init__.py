"""The dialogs that export figures and tables."""
