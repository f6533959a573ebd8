"""Word similarities from 0 to 1 (He et al. 2008): by form, by lexicons, or by a trained HMM."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from motet_models.align.aligner import align
from motet_models.align.grid import GridCells
from motet_models.align.lexicon import Lexicon, build_lexicon, translation_probability
from motet_models.arrays.compiled import kernel
from motet_models.arrays.ragged import Ragged, row_of
from motet_models.arrays.types import Doubles, Ints, frozen
from motet_models.bundle import Bundle
from motet_models.combine.aligners.hmm import INDIRECT_JUMPS, LONGEST_JUMP
from motet_models.parts import BACKWARD_LEXICON, FORWARD_LEXICON

_SHARPNESS = 3.0
_LEXICAL_SHARE = 0.5
"""The lexicons' share of a similarity. The rest comes from word form."""
_PRIOR_LINKS = 5.0
"""The strength of the priors on the trained HMM's parameters, in links."""


@kernel
def form_similarities(spellings: Ragged) -> Doubles:
    """Similarity by the share of the longer word that the common prefix covers."""
    count = len(spellings.offsets) - 1
    similarities = np.full((count, count), math.exp(-_SHARPNESS))
    for one in range(count):
        word = row_of(spellings, one)
        for other in range(one + 1):
            earlier, common = row_of(spellings, other), 0
            while common < min(len(word), len(earlier)) and word[common] == earlier[common]:
                common += 1
            if common:
                similarity = math.exp(_SHARPNESS * (common / max(len(word), len(earlier)) - 1))
                similarities[one, other] = similarities[other, one] = similarity
    return similarities


def lexical_similarities(bundle: Bundle, source: Ints, words: Ints, by_form: Doubles) -> Doubles:
    """Words are also similar if they translate the same words of the source."""
    if FORWARD_LEXICON not in bundle:
        return by_form
    backward = probability_table(bundle.load(BACKWARD_LEXICON, Lexicon), words, source)
    forward = probability_table(bundle.load(FORWARD_LEXICON, Lexicon), source, words)
    meanings: Doubles = np.einsum("ws,sv->wv", backward, forward)
    # Normalised so that a word's likeliest paraphrase scores as much as the word itself.
    meanings /= np.maximum(meanings.max(axis=1, initial=0, keepdims=True), 0.01)
    np.fill_diagonal(meanings, 1)
    return _LEXICAL_SHARE * meanings + (1 - _LEXICAL_SHARE) * by_form


class PairModel(NamedTuple):
    """An HMM from the words of a backbone to those of a hypothesis."""

    lexicon: Lexicon
    jumps: Doubles

    def similarities(self, words: Ints, by_form: Doubles) -> Doubles:
        """The trained probabilities, backed off to word form for rare words."""
        return np.maximum(probability_table(self.lexicon, words, words), by_form / 2)

    @staticmethod
    def train(backbones: Sequence[Ints], hypotheses: Sequence[Ints]) -> "PairModel":
        """Aligns the pairs by IBM 1 and the HMM, and keeps the parameters that the links show."""
        source, target = (Ragged.of([*map(list, rows)]) for rows in (backbones, hypotheses))
        corpus = align(source, target).corpus
        pairs, positions, steps = GridCells.linked(corpus.links)
        sources, targets = corpus.link_ends()
        givens, words = source.values[sources], target.values[targets]
        (linked, emitted), counts = np.unique([givens, words], axis=1, return_counts=True)
        probabilities = counts / (np.bincount(givens)[linked] + _PRIOR_LINKS)
        lexicon = build_lexicon(linked.copy(), emitted.copy(), probabilities.astype(np.float32))

        order = np.lexsort((positions, steps, pairs))
        lengths = np.diff(positions[order])[np.diff(pairs[order]) == 0]
        kinds = lengths.clip(-LONGEST_JUMP, LONGEST_JUMP) + LONGEST_JUMP
        jumps = np.bincount(kinds, minlength=len(INDIRECT_JUMPS)) + _PRIOR_LINKS * INDIRECT_JUMPS
        return frozen(PairModel(lexicon, jumps / jumps.max()))


@kernel
def probability_table(lexicon: Lexicon, givens: Ints, words: Ints) -> Doubles:
    """p(word | given), with a row for each given."""
    probabilities = np.empty((len(givens), len(words)))
    for row, given in enumerate(givens):
        for column, word in enumerate(words):
            probabilities[row, column] = translation_probability(lexicon, given, word)
    return probabilities
