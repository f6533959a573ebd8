"""Confusion networks: a row of slots, in each of which the hypotheses vote for a word or none."""
