"""Turns text into sentences for the decoders, and their output back into text."""
