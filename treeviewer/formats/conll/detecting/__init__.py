"""Finding out which columns a file has."""
