"""Painting with Qt, on screen and into files."""
