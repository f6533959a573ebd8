"""Makes one n-best list out of several."""
