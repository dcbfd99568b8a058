"""Opening files, and gold, systems, scoring and notes together."""
