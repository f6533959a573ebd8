"""English numbers, dates and times."""
