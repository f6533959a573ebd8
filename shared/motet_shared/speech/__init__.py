"""Recogniser output: its contracts, and the rules that need no model."""
