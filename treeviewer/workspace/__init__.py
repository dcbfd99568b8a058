"""Gold, systems, scoring, notes and fields together: what the window, commands and API call."""
