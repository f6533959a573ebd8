"""The names of the parts of a bundle that more than one stage reads."""

SOURCE_WORDS = "source-words"  # Vocabulary
TARGET_WORDS = "target-words"  # Vocabulary
LANGUAGE_MODEL = "lm"  # NgramModel over the target words
FORWARD_LEXICON = "ibm1-forward"  # Lexicon of p(target word | source word)
BACKWARD_LEXICON = "ibm1-backward"  # Lexicon of p(source word | target word)
PHRASES = "phrases"  # Grammar of contiguous phrase pairs
