"""Translates prepared sentences into n-best lists."""
