"""The parts of a bundle that more than one stage reads."""

from typing import Literal, cast

from motet_models.arrays.vocabulary import Vocabulary
from motet_models.bundle import Bundle

SOURCE_WORDS = "source-words"  # Vocabulary
TARGET_WORDS = "target-words"  # Vocabulary
LANGUAGE_MODEL = "lm"  # NgramModel over the target words
FORWARD_LEXICON = "ibm1-forward"  # Lexicon of p(target word | source word)
BACKWARD_LEXICON = "ibm1-backward"  # Lexicon of p(source word | target word)
PHRASES = "phrases"  # Grammar of contiguous phrase pairs
NUMBERS = "numbers"  # NumberMode

NumberMode = Literal["spans", "options", "none"]
"""What becomes of a rule's translation of a number, date or time."""


def number_mode(bundle: Bundle) -> NumberMode:
    return cast(NumberMode, bundle.load(NUMBERS, str)) if NUMBERS in bundle else "spans"


def vocabularies(bundle: Bundle) -> tuple[Vocabulary, Vocabulary]:
    return bundle.load(SOURCE_WORDS, Vocabulary), bundle.load(TARGET_WORDS, Vocabulary)
