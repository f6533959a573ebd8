"""Turns a sentence's near matches into hints for the decoders and the rescorer."""

from collections.abc import Iterator, Sequence
from itertools import chain

import numpy as np

from motet_models.arrays.ragged import Ragged, offsets_of
from motet_models.arrays.types import Flags, Floats, Records, frozen
from motet_models.arrays.vocabulary import UNKNOWN
from motet_models.bundle import Bundle
from motet_models.memory.alignment import COMMON_WORDS, best_links, load_lexicons
from motet_models.memory.extraction import BARRED, Matches, extract
from motet_models.memory.weights import OPTION_WEIGHTS, SHARPNESS
from motet_models.parts import vocabularies
from motet_shared.languages import language, parse_pair
from motet_shared.memory import MAX_SEGMENTS, MemoryHints, Segment
from motet_shared.nbest import UNLINKED
from motet_shared.symbols import marked_position

_GAP = "</s>"
"""Follows each translation."""


class HintMaker:
    def __init__(self, bundle: Bundle) -> None:
        self._source_words, self._target_words = vocabularies(bundle)
        self._lexicons = load_lexicons(bundle)
        self._is_spaced = language(parse_pair(bundle.card.pair)[0]).spaced

    def hints(self, tokens: Sequence[str], segments: Sequence[Segment]) -> MemoryHints:
        sources = [tokens, *(each.source.split(" ") for each in segments[:MAX_SEGMENTS])]
        targets = [[], *(f"{each.target} {_GAP}".split(" ") for each in segments[:MAX_SEGMENTS])]
        words, ids, given = self._read(sources, targets)
        numbers: dict[str, int] = {}
        numbered = np.array([numbers.setdefault(word, len(numbers)) for word in words], np.int32)
        matches = Matches(
            np.frombuffer(" ".join([*chain(*sources), ""]).encode(), np.uint8),
            self._is_spaced,
            self._source_words.encode(sources),
            Ragged(np.array(ids, np.int32), offsets_of([*map(len, targets)])),
            numbered,
            np.array(given, np.int32),
        )
        options, links, similarities, shares = extract(self._lexicons, frozen(matches))
        own = matches.sources.row(0)
        if UNKNOWN in own:
            is_kept = _keeps_terms_whole(options, own == UNKNOWN)
            options, links = options[is_kept], links[is_kept]
        is_rare = (own == UNKNOWN) | (own > COMMON_WORDS)
        lengths = options["target_end"] - options["target_start"]
        return MemoryHints(
            list(numbers),
            numbered.copy(),
            shares * similarities**SHARPNESS,
            options.view(np.int32).reshape(-1, options.itemsize // 4)[:, :4].copy(),
            links[np.arange(links.shape[1]) < lengths[:, None]],
            _signals(options, is_rare, matches.targets.values == UNKNOWN) @ OPTION_WEIGHTS,
        )

    def links(self, tokens: Sequence[str], hypothesis: Sequence[str]) -> list[int]:
        """The source position of each word of a translation that no decoder made."""
        _, ids, given = self._read([tokens], [hypothesis])
        sides = self._source_words.ids(tokens), ids, given
        return best_links(self._lexicons, *(np.array(each, np.int32) for each in sides))

    def _read(
        self, sources: Sequence[Sequence[str]], targets: Sequence[Sequence[str]]
    ) -> tuple[list[str], list[int], list[int]]:
        """Each target token as `MemoryHints.words` has it, with its id and any certain link."""
        written = [*chain(*targets)]
        words = [*map(str.lower, written)]
        ids, given = self._target_words.ids(words), [UNLINKED] * len(words)
        owners = [source for source, target in zip(sources, targets, strict=True) for _ in target]
        for at in _special(words, ids):
            word, source = words[at], owners[at]
            if (position := marked_position(word)) is not None:
                words[at], given[at] = source[position], position
                [ids[at]] = self._target_words.ids([words[at]])
            elif source.count(word) == 1:
                given[at] = source.index(word)
            elif word[0].isdigit():
                given[at] = BARRED
            elif ids[at] == UNKNOWN:
                words[at] = written[at]
        return words, ids, given


def _special(words: Sequence[str], ids: Sequence[int]) -> Iterator[int]:
    """The positions of markers, numbers and unknown words."""
    return (at for at, word in enumerate(words) if ids[at] == UNKNOWN or word[0].isdigit())


def _keeps_terms_whole(options: Records, is_unknown: Flags) -> Flags:
    """Nothing tells how a run of unknown words divides, so an option for all of it goes first."""
    is_kept = np.ones(len(options), np.bool_)
    starts, ends = options["start"], options["end"]
    edges = np.flatnonzero(np.diff(is_unknown, prepend=False, append=False))
    for start, end in edges.reshape(-1, 2).tolist():
        if end - start > 1 and ((starts == start) & (ends == end)).any():
            is_kept &= ((starts <= start) | (starts >= end)) & ((ends <= start) | (ends >= end))
    return is_kept


def _signals(options: Records, is_rare: Flags, is_new: Flags) -> Floats:
    """A row for each option, and a column for each row of OPTION_WEIGHTS."""
    width = options["end"] - options["start"]
    surplus = (options["target_end"] - options["target_start"] - width) / 2
    rare_before, new_before = offsets_of(is_rare), offsets_of(is_new)
    new = new_before[options["target_end"]] - new_before[options["target_start"]]
    rare = rare_before[options["end"]] - rare_before[options["start"]]
    is_term = (2 * rare >= width) & is_rare[options["end"] - 1]
    share = options["count"] / options["source_count"]
    columns = (
        np.ones(len(options)),
        np.log(options["count"] + 0.5),
        np.log(options["count"] / (options["source_count"] + 0.5)) + 1,
        2 * options["confidence"] - 1,
        (width - 1) / 2,
        options["similarity"] ** 2 * width,
        surplus,
        np.abs(surplus),
        width == 1,
        is_term * rare * np.minimum(2 * share, 1),
        (rare > 0) * np.minimum(new, 2 * rare) * np.minimum(2 * options["confidence"], 1),
    )
    return np.array(columns, np.float32).T
