"""Tables and charts for people, and their text formats."""
