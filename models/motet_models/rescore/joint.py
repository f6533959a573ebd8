"""The neural joint model (Devlin et al. 2014): each word, from those before it and a window on
the given sentence around the position that it is affiliated with."""

from typing import NamedTuple

import numpy as np

from motet_models.arrays.compiled import inline, kernel
from motet_models.arrays.ragged import span_of
from motet_models.arrays.types import Doubles, Floats, Ints, Longs, frozen
from motet_models.arrays.vocabulary import BEGIN, END, RESERVED, UNKNOWN
from motet_models.neural.network import Events, Network, score_events
from motet_models.neural.training import train_network
from motet_models.rescore.linked import LinkedText
from motet_shared.nbest import UNLINKED

HISTORY = 3
WINDOW = 7
_JUMP_SLOT = HISTORY + WINDOW
_LONGEST_JUMP = 5
_JUMPS = 2 * _LONGEST_JUMP + 1


class Symbols(NamedTuple):
    """The network's symbol for each word id. Those of jumps come before them."""

    given: Ints
    words: Ints


class JointModel(NamedTuple):
    symbols: Symbols
    network: Network
    output_rows: Ints = frozen(np.empty(0, np.int32))
    """Each word's row of the network's outputs. If empty, that is its id."""

    def rows_of(self, words: Ints) -> Ints:
        return self.output_rows[words] if len(self.output_rows) else words


def train_joint_model(
    text: LinkedText,
    given_size: int,
    size: int,
    passes: int,
    random: np.random.Generator,
    prune: bool = False,
) -> JointModel:
    given = _number_words(text.given.values, given_size, _JUMPS)
    symbols = frozen(Symbols(given, _number_words(text.words.values, size, given.max() + 1)))
    events = _events(text, symbols)
    network = train_network(events, symbols.words.max() + 1, size, passes, random)
    if not prune:
        return JointModel(symbols, network)
    outputs, rows = _shared_outputs(network.outputs, np.bincount(events.words, minlength=size))
    return frozen(JointModel(symbols, network._replace(outputs=outputs), rows))


def joint_logprobs(model: JointModel, text: LinkedText) -> Doubles:
    events = _events(text, model.symbols)
    return score_events(model.network, events._replace(words=model.rows_of(events.words)))


def _shared_outputs(outputs: Floats, counts: Longs) -> tuple[Floats, Ints]:
    """Words never seen, such as a dictionary's, share their mean row. So do those seen once."""
    keys = np.where(counts > 1, 2 + np.arange(len(counts)), counts)
    _, firsts, rows = np.unique(keys, return_index=True, return_inverse=True)
    shared = outputs[firsts]
    for row in np.flatnonzero(counts[firsts] <= 1):
        shared[row] = outputs[rows == row].mean(axis=0)
    return shared, rows.astype(np.int32)


def _number_words(text: Ints, size: int, first: int) -> Ints:
    """Words seen once share the unknown word's symbol, which so learns what rare words do."""
    is_kept = np.bincount(text, minlength=size) > 1
    is_kept[: len(RESERVED)] = True
    return (first + np.where(is_kept, is_kept.cumsum() - 1, UNKNOWN)).astype(np.int32)


@kernel
def _events(text: LinkedText, symbols: Symbols) -> Events:
    """One for each word and each end. A context is the history, the window, and the jump to it.

    An unlinked word is affiliated as the word after it is, and the end with the given one's end.
    """
    count = len(text.links) + len(text.owners)
    contexts = np.empty((count, HISTORY + WINDOW + 1), np.int32)
    words, offsets = np.empty(count, np.int32), np.zeros(len(text.owners) + 1, np.int64)
    for row, owner in enumerate(text.owners):
        (first, last), (start, end) = span_of(text.given, owner), span_of(text.words, row)
        offsets[row + 1], centre = end + row + 1, last
        for place in range(end, start - 1, -1):
            event = place + row
            if place < end:
                following = centre
                if text.links[place] != UNLINKED:
                    centre = first + text.links[place]
                contexts[event + 1, _JUMP_SLOT] = _jump_symbol(following - centre)
            words[event] = _word_at(text.words.values, start, end, place)
            for slot in range(HISTORY):
                word = _word_at(text.words.values, start, end, place - 1 - slot)
                contexts[event, slot] = symbols.words[word]
            for slot in range(WINDOW):
                word = _word_at(text.given.values, first, last, centre - WINDOW // 2 + slot)
                contexts[event, HISTORY + slot] = symbols.given[word]
        contexts[start + row, _JUMP_SLOT] = _jump_symbol(centre - (first - 1))
    return Events(contexts, words, offsets)


@inline
def _word_at(words: Ints, start: int, end: int, place: int) -> int:
    return BEGIN if place < start else END if place >= end else words[place]


@inline
def _jump_symbol(distance: int) -> int:
    return max(-_LONGEST_JUMP, min(distance, _LONGEST_JUMP)) + _LONGEST_JUMP
