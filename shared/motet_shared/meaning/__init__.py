"""Compares what a text and its translation say: negations, numbers, currencies and key terms."""
