"""Chinese and Japanese numbers, dates and times."""
