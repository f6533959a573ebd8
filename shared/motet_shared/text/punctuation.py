"""Classes of punctuation, across languages."""

SENTENCE_ENDS = frozenset(".?!。？！؟۔।॥።။។")
CLAUSE_ENDS = frozenset(",;:，、；：،؛")
OPENING = frozenset("([（【《「『“‘«")
CLOSING = frozenset(")]）】》」』”’»")
QUOTES = frozenset("\"'")
