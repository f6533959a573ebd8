"""Tuning for recogniser output."""
