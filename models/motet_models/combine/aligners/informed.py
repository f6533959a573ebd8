"""What a model adds to the comparison of words: its lexicons, or an HMM of hypothesis pairs."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from motet_models.align.aligner import align
from motet_models.align.lexicon import Lexicon, build_lexicon
from motet_models.arrays.ragged import Ragged
from motet_models.arrays.types import Doubles, Ints, frozen
from motet_models.bundle import Bundle
from motet_models.combine.aligners.catalogue import Comparison
from motet_models.combine.aligners.hmm import INDIRECT_JUMPS, LONGEST_JUMP
from motet_models.combine.aligners.similarity import pair_probabilities
from motet_models.combine.network.entries import Entries
from motet_models.parts import BACKWARD_LEXICON, FORWARD_LEXICON

_MEANING = 0.5
"""Its share of a similarity. The rest goes by form."""
_PRIOR_LINKS = 5.0
"""How many links of the trained HMM weigh as much as what is assumed without them."""


class LexicalComparison(Comparison):
    """Words are also similar if they translate the same words of the source."""

    def __init__(self, entries: Entries, words: Ints, bundle: Bundle, source: Ints) -> None:
        super().__init__(entries)
        self._words, self._bundle, self._source = words, bundle, source

    def compare(self) -> Doubles:
        if FORWARD_LEXICON not in self._bundle:
            return super().compare()
        backward = self._bundle.load(BACKWARD_LEXICON, Lexicon)
        forward = self._bundle.load(FORWARD_LEXICON, Lexicon)
        meanings = np.einsum(
            "ws,sv->wv",
            pair_probabilities(backward, self._words, self._source),
            pair_probabilities(forward, self._source, self._words),
        )
        # A word means what it means: the likeliest paraphrase counts as much as the word itself.
        meanings /= np.maximum(meanings.max(axis=1, initial=0, keepdims=True), 0.01)
        np.fill_diagonal(meanings, 1)
        similarities: Doubles = _MEANING * meanings + (1 - _MEANING) * super().compare()
        return similarities


class PairModel(NamedTuple):
    """An HMM from the words of a backbone to those of a hypothesis."""

    lexicon: Lexicon
    jumps: Doubles


class TrainedComparison(Comparison):
    def __init__(self, entries: Entries, words: Ints, model: PairModel) -> None:
        super().__init__(entries)
        self._words, self._lexicon, self.jumps = words, model.lexicon, model.jumps

    def compare(self) -> Doubles:
        """Form stands in where the model has seen too little of a word."""
        learnt = pair_probabilities(self._lexicon, self._words, self._words)
        return np.maximum(learnt, super().compare() / 2)


def train_pair_model(backbones: Sequence[Ints], hypotheses: Sequence[Ints]) -> PairModel:
    """Aligns the pairs by IBM 1 and then the HMM, and keeps the parameters that the links show."""
    corpus = align(_packed(backbones), _packed(hypotheses)).corpus
    pairs = np.arange(len(backbones)).repeat(corpus.links.lengths // 2)
    positions, steps = corpus.links.values.reshape(-1, 2).T
    givens = corpus.source.values[corpus.source.offsets[pairs] + positions]
    words = corpus.target.values[corpus.target.offsets[pairs] + steps]
    (linked, emitted), counts = np.unique([givens, words], axis=1, return_counts=True)
    probabilities = counts / (np.bincount(givens)[linked] + _PRIOR_LINKS)
    lexicon = build_lexicon(linked.copy(), emitted.copy(), probabilities.astype(np.float32))

    order = np.lexsort((positions, steps, pairs))
    lengths = np.diff(positions[order])[np.diff(pairs[order]) == 0]
    kinds = lengths.clip(-LONGEST_JUMP, LONGEST_JUMP) + LONGEST_JUMP
    jumps = np.bincount(kinds, minlength=len(INDIRECT_JUMPS)) + _PRIOR_LINKS * INDIRECT_JUMPS
    return frozen(PairModel(lexicon, jumps / jumps.max()))


def _packed(rows: Sequence[Ints]) -> Ragged:
    return Ragged.of([row.tolist() for row in rows])
