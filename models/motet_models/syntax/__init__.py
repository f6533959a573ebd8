"""Dependency trees: parsing, reading, and what they say about spans."""
