"""What every part of Motet agrees on: contracts, n-best lists, text and metrics."""
