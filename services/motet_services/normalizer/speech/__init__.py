"""Cleans recogniser output into the text that would have been typed."""
