"""Separates markup from text, so that only the text is translated."""
