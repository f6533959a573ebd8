"""Features of whole hypotheses, computed for many n-best lists at once."""
