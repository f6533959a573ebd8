"""Speech recogniser output."""
