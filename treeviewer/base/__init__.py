"""What every other package needs: errors, progress, safe writing and column helpers."""
