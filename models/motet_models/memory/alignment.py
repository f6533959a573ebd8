"""Aligns a sentence pair that training never saw, by HMMs over the model's IBM 1 lexicons."""

from typing import NamedTuple

import numpy as np

from motet_models.align.hmm import forward_backward
from motet_models.align.lexicon import NULL_WORD, Lexicon, build_lexicon, translation_probability
from motet_models.arrays.compiled import kernel
from motet_models.arrays.types import Doubles, Ints, frozen
from motet_models.arrays.vocabulary import UNKNOWN
from motet_models.bundle import Bundle
from motet_models.parts import BACKWARD_LEXICON, FORWARD_LEXICON
from motet_shared.nbest import UNLINKED

_FLOOR = 2e-4
"""Lets two words that no training pair had together be linked, where nothing else fits."""
_UNKNOWN_FLOOR = 3e-3
_NULL_SHARE = 0.3
_JUMP_DECAY, _STAY, _BACK, _ANYWHERE = 0.5, 0.6, 0.3, 0.03
_ONE_SIDED = 0.1
"""What a link is worth if only one direction believes in it."""
LINKED = 0.25
COMMON_WORDS = 500
"""Words are numbered commonest first. Any later one is rare, as an unknown one is."""


class Lexicons(NamedTuple):
    forward: Lexicon
    backward: Lexicon


def load_lexicons(bundle: Bundle) -> Lexicons:
    """An imported model has none, and then only word order and copies guide the links."""
    if FORWARD_LEXICON in bundle and BACKWARD_LEXICON in bundle:
        return Lexicons(*(bundle.load(p, Lexicon) for p in (FORWARD_LEXICON, BACKWARD_LEXICON)))
    none = frozen(np.empty(0, np.int32))
    empty = frozen(build_lexicon(none, none, frozen(np.empty(0, np.float32))))
    return Lexicons(empty, empty)


@kernel
def link_strengths(lexicons: Lexicons, source: Ints, target: Ints, given: Ints) -> Doubles:
    """How sure each link is, by (target word, source word).

    `given` has, for each target word, a link that is certain, or a negative number.
    """
    forward = _emissions(lexicons.forward, source, target)
    backward = _emissions(lexicons.backward, target, source)
    for word, link in enumerate(given):
        if link >= 0:
            forward[word, link] = backward[link, word] = 1e3
    forward = _posteriors(lexicons.forward, forward, target)
    backward = _posteriors(lexicons.backward, backward, source)
    for word in range(len(target)):
        for link in range(len(source)):
            one, other = forward[word, link], backward[link, word]
            forward[word, link] = (one * other) ** 0.5 + _ONE_SIDED * (one + other)
    _link_leftovers(forward, source, target)
    return forward


def best_links(lexicons: Lexicons, source: Ints, target: Ints, given: Ints) -> list[int]:
    """For each target word, its source position or UNLINKED."""
    strengths = link_strengths(lexicons, *frozen((source, target, given)))
    links = np.where(strengths.max(axis=1) > LINKED, strengths.argmax(axis=1), UNLINKED)
    return [int(link) for link in links]


@kernel
def _link_leftovers(strengths: Doubles, source: Ints, target: Ints) -> None:
    """Rare words that are left over on both sides probably translate each other."""
    spare = np.zeros(len(source))
    for link, word in enumerate(source):
        if word == UNKNOWN or word > COMMON_WORDS:
            spare[link] = max(0.0, 1 - strengths[:, link].sum())
    for at, word in enumerate(target):
        if word == UNKNOWN or word > COMMON_WORDS:
            lacking, total = max(0.0, 1 - strengths[at].sum()), 1e-3
            for link in range(len(source)):
                total += spare[link] * strengths[at, link]
            for link in range(len(source)):
                strengths[at, link] *= 1 + lacking * spare[link] ** 2 / total


@kernel
def _emissions(lexicon: Lexicon, givens: Ints, words: Ints) -> Doubles:
    emissions = np.empty((len(words), len(givens)))
    for step, word in enumerate(words):
        for place, given in enumerate(givens):
            if given == UNKNOWN or word == UNKNOWN:
                emissions[step, place] = _UNKNOWN_FLOOR * (10 if given == word else 1)
            else:
                emissions[step, place] = _FLOOR + translation_probability(lexicon, given, word)
    return emissions


@kernel
def _posteriors(lexicon: Lexicon, emissions: Doubles, words: Ints) -> Doubles:
    size = emissions.shape[1] + 1
    nulls, jumps, transitions = np.empty(len(words)), np.empty(size), np.empty((size, size))
    for step, word in enumerate(words):
        nulls[step] = _NULL_SHARE * (_FLOOR + translation_probability(lexicon, NULL_WORD, word))
    for distance in range(size):
        jumps[distance] = jumps[distance - 1] * _JUMP_DECAY if distance else 1.0
    for place in range(size):
        total = 0.0
        for following in range(size):
            ahead = following - place  # 0 is the next word
            chance = jumps[ahead] if ahead >= 0 else _BACK * jumps[-ahead - 2]
            transitions[place, following] = _ANYWHERE + (_STAY if ahead == -1 else chance)
            total += transitions[place, following]
        for following in range(size):
            transitions[place, following] /= total
    return forward_backward(emissions, nulls, transitions)[0]
