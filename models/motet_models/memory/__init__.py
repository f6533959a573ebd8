"""Learning from a memory as a sentence arrives: word links, phrase options and n-grams."""
