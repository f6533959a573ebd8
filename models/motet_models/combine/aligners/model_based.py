"""Word similarity from a trained model: its lexicons, or an HMM of hypothesis pairs."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from motet_models.align.aligner import align
from motet_models.align.lexicon import Lexicon, build_lexicon
from motet_models.arrays.ragged import Ragged
from motet_models.arrays.types import Doubles, Ints, frozen
from motet_models.bundle import Bundle
from motet_models.combine.aligners.hmm import INDIRECT_JUMPS, LONGEST_JUMP
from motet_models.combine.aligners.registry import WordMatcher
from motet_models.combine.aligners.similarity import pair_probabilities
from motet_models.combine.network.entries import NetworkEntries
from motet_models.parts import BACKWARD_LEXICON, FORWARD_LEXICON

_LEXICAL_SHARE = 0.5
"""The lexicons' share of a similarity. The rest comes from word form."""
_PRIOR_LINKS = 5.0
"""The strength of the priors on the trained HMM's parameters, in links."""


class LexicalMatcher(WordMatcher):
    """Words are also similar if they translate the same words of the source."""

    def __init__(self, entries: NetworkEntries, words: Ints, bundle: Bundle, source: Ints) -> None:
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
        # Normalised so that a word's likeliest paraphrase scores as much as the word itself.
        meanings /= np.maximum(meanings.max(axis=1, initial=0, keepdims=True), 0.01)
        np.fill_diagonal(meanings, 1)
        similarities: Doubles = _LEXICAL_SHARE * meanings + (1 - _LEXICAL_SHARE) * super().compare()
        return similarities


class PairModel(NamedTuple):
    """An HMM from the words of a backbone to those of a hypothesis."""

    lexicon: Lexicon
    jumps: Doubles


class TrainedMatcher(WordMatcher):
    def __init__(self, entries: NetworkEntries, words: Ints, model: PairModel) -> None:
        super().__init__(entries)
        self._words, self._lexicon, self.jumps = words, model.lexicon, model.jumps

    def compare(self) -> Doubles:
        """The trained probabilities, backed off to word form for rare words."""
        learnt = pair_probabilities(self._lexicon, self._words, self._words)
        return np.maximum(learnt, super().compare() / 2)


def train_pair_model(backbones: Sequence[Ints], hypotheses: Sequence[Ints]) -> PairModel:
    """Aligns the pairs by IBM 1 and then the HMM, and keeps the parameters that the links show."""
    corpus = align(_packed(backbones), _packed(hypotheses)).corpus
    pairs = corpus.links.owners[::2]
    positions, steps = corpus.links.values.reshape(-1, 2).T
    sources, targets = corpus.link_ends()
    givens, words = corpus.source.values[sources], corpus.target.values[targets]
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
