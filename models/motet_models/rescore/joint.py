"""The neural joint model (Devlin et al. 2014): each word, from those before it and a window on
the given sentence around the position that it is affiliated with."""

from typing import NamedTuple

import numpy as np

from motet_models.arrays.compiled import kernel
from motet_models.arrays.types import Doubles, Ints, frozen
from motet_models.arrays.vocabulary import BEGIN, END, RESERVED, UNKNOWN
from motet_models.neural.network import Events, Network, score_events
from motet_models.neural.training import train_network
from motet_models.rescore.linked import Linked, span_of
from motet_shared.nbest import UNLINKED

HISTORY = 3
REACH = 3
"""Of the window, to either side."""
_LONGEST_JUMP = 5
_JUMPS = 2 * _LONGEST_JUMP + 1


class Symbols(NamedTuple):
    """The network's symbol for each word id. Those of jumps come before them."""

    given: Ints
    words: Ints


class JointModel(NamedTuple):
    symbols: Symbols
    network: Network


def train_joint_model(
    text: Linked, given_size: int, size: int, passes: int, random: np.random.Generator
) -> JointModel:
    given = _number_words(text.given.values, given_size, _JUMPS)
    symbols = frozen(Symbols(given, _number_words(text.words.values, size, given.max() + 1)))
    events = _events(text, symbols)
    return JointModel(symbols, train_network(events, symbols.words.max() + 1, size, passes, random))


def joint_logprobs(model: JointModel, text: Linked) -> Doubles:
    return score_events(model.network, _events(text, model.symbols))


def _number_words(text: Ints, size: int, first: int) -> Ints:
    """Words seen once share the unknown word's symbol, which so learns what rare words do."""
    is_kept = np.bincount(text, minlength=size) > 1
    is_kept[: len(RESERVED)] = True
    return (first + np.where(is_kept, is_kept.cumsum() - 1, UNKNOWN)).astype(np.int32)


@kernel
def _events(text: Linked, symbols: Symbols) -> Events:
    """One for each word and each end. An unlinked word is affiliated as the word after it is."""
    count = len(text.links) + len(text.owners)
    contexts = np.empty((count, HISTORY + 2 * REACH + 2), np.int32)
    words, offsets = np.empty(count, np.int32), np.zeros(len(text.owners) + 1, np.int64)
    for row, owner in enumerate(text.owners):
        (first, last), (start, end) = span_of(text.given, owner), span_of(text.words, row)
        offsets[row + 1] = end + row + 1
        centre = last
        for place in range(end, start - 1, -1):
            event, following = place + row, centre
            words[event] = text.words.values[place] if place < end else END
            if place < end and text.links[place] != UNLINKED:
                centre = first + text.links[place]
            for slot in range(HISTORY):
                earlier = place - 1 - slot
                word = text.words.values[earlier] if earlier >= start else BEGIN
                contexts[event, slot] = symbols.words[word]
            for slot in range(2 * REACH + 1):
                near = centre - REACH + slot
                word = BEGIN if near < first else END if near >= last else text.given.values[near]
                contexts[event, HISTORY + slot] = symbols.given[word]
            if place < end:
                contexts[event + 1, -1] = (
                    max(-_LONGEST_JUMP, min(following - centre, _LONGEST_JUMP)) + _LONGEST_JUMP
                )
        contexts[start + row, -1] = min(centre - first + 1, _LONGEST_JUMP) + _LONGEST_JUMP
    return Events(contexts, words, offsets)
