"""Motet: self-hosted translation of spoken dialogue."""
