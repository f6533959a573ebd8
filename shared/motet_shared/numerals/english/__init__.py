"""English numbers, money, measures, dates and times."""
