"""The parts of a bundle that more than one stage reads."""

from motet_models.arrays.vocabulary import Vocabulary
from motet_models.bundle import Bundle

SOURCE_WORDS = "source-words"  # Vocabulary
TARGET_WORDS = "target-words"  # Vocabulary
LANGUAGE_MODEL = "lm"  # NgramModel over the target words
FORWARD_LEXICON = "ibm1-forward"  # Lexicon of p(target word | source word)
BACKWARD_LEXICON = "ibm1-backward"  # Lexicon of p(source word | target word)
PHRASES = "phrases"  # Grammar of contiguous phrase pairs


def vocabularies(bundle: Bundle) -> tuple[Vocabulary, Vocabulary]:
    return bundle.load(SOURCE_WORDS, Vocabulary), bundle.load(TARGET_WORDS, Vocabulary)
