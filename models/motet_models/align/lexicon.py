"""Word translation probabilities."""

from typing import NamedTuple

from motet_models.arrays.bits import bits_of, float_of, pack
from motet_models.arrays.compiled import inline, kernel
from motet_models.arrays.table import MISSING, Table, lookup, new_table, set_default
from motet_models.arrays.types import Floats, Ints
from motet_models.arrays.vocabulary import BEGIN

NULL_WORD = BEGIN
"""What a word with no counterpart is aligned to."""
UNSEEN = 1e-7


class Lexicon(NamedTuple):
    probabilities: Table
    """From (given word, word) to the bits of p(word | given word)."""


@inline
def translation_probability(lexicon: Lexicon, given: int, word: int) -> float:
    bits = lookup(lexicon.probabilities, pack(given, word))
    return UNSEEN if bits == MISSING else float_of(bits)


@kernel
def build_lexicon(givens: Ints, words: Ints, probabilities: Floats) -> Lexicon:
    table = new_table(len(givens))
    for entry in range(len(givens)):
        set_default(table, pack(givens[entry], words[entry]), bits_of(probabilities[entry]))
    return Lexicon(table)
