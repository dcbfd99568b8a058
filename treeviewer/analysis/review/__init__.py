"""What is worth a look in the gold: three kinds of evidence, and their ranking."""
