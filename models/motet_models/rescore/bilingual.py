"""Lists together with their source sentences, in a model's vocabularies."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from motet_models.arrays.ragged import Ragged
from motet_models.arrays.types import frozen
from motet_models.arrays.vocabulary import Vocabulary
from motet_models.bundle import Bundle
from motet_models.parts import SOURCE_WORDS, TARGET_WORDS
from motet_models.rescore.batch import NBestBatch
from motet_models.rescore.linked import LinkedText, TextVariants
from motet_shared.nbest import UNLINKED, NBest
from motet_shared.sentence import Sentence
from motet_shared.symbols import marker


class BilingualBatch(NBestBatch):
    def __init__(
        self, bundle: Bundle, sentences: Sequence[Sentence], lists: Sequence[NBest]
    ) -> None:
        super().__init__(lists)
        self.bundle = bundle
        self.sentences = sentences

    @cached_property
    def source_words(self) -> Ragged:
        """For each list, the ids of its sentence's tokens."""
        vocabulary = self.bundle.load(SOURCE_WORDS, Vocabulary)
        return vocabulary.encode(sentence.tokens for sentence in self.sentences)

    @cached_property
    def target_words(self) -> Ragged:
        """For each list, the ids of its words."""
        vocabulary = self.bundle.load(TARGET_WORDS, Vocabulary)
        return vocabulary.encode(map(words_as_trained, self.sentences, self.lists))

    @cached_property
    def variants(self) -> TextVariants:
        """The hypotheses as translations of their sources."""
        tokens, offsets = self.hypotheses
        starts = offsets[self.bounds]
        sizes = np.diff(starts)
        words = self.target_words.values[tokens + self.target_words.offsets[:-1].repeat(sizes)]
        links = np.concatenate([one.links for one in self.lists], dtype=np.int32)
        # Kernels index by the links, and a list may come from anywhere.
        links[(links < 0) | (links >= self.source_words.lengths.repeat(sizes))] = UNLINKED
        text = LinkedText(self.source_words, self.owners, Ragged(words, offsets), links)
        return TextVariants(frozen(text))


def words_as_trained(sentence: Sentence, nbest: NBest) -> list[str]:
    """Training text has a span's placeholder where a hypothesis has its marker."""
    placeholders = {
        marker(span.position): sentence.tokens[span.position] for span in sentence.spans
    }
    return [placeholders.get(word, word) for word in nbest.words] if placeholders else nbest.words
