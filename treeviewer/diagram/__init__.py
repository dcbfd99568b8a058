"""From a sentence's trees to a picture: on screen, as a figure, and in the terminal."""
