"""Chinese and Japanese numbers, dates and times, and Chinese money and measures."""
