"""What one window is looking at, and the work that changes it."""
