"""What a window shows, and the work that changes it. Nothing here is a widget or opens a dialog."""
