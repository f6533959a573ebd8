"""A small feed-forward network that predicts a word from a fixed number of symbols."""
