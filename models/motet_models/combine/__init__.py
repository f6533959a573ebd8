"""Ways to make one n-best list out of several."""
