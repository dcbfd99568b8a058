"""Official, MWE and tree scores, and significance tests."""
