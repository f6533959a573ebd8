"""Translations from outside the corpus, for the words and phrases that it knows too little."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from motet_models.arrays.ragged import Ragged
from motet_models.arrays.vocabulary import Vocabulary
from motet_models.dictionary.candidates import Candidate, Phrase, into_chinese, into_english
from motet_models.dictionary.evidence import Evidence, find_evidence
from motet_shared.languages import language, parse_pair
from motet_shared.meaning.comparison import states_a_fact

DICTIONARY, PINYIN, LINKED = ORIGINS = ("dictionary", "pinyin", "linked")
"""Each is also the name of the feature that counts its rules."""

_RARE = 3
"""A word seen more often is not taken for a name."""
_WELL_KNOWN = 40
"""After this many sentences with a phrase, a translation that none of them has is not offered."""
_MAX_OPTIONS = {"zh-en": 3, "en-zh": 5}
_MAX_PHRASE_OPTIONS = 2
_COMMON = 20
"""A Chinese word in this many sentences is surely an everyday one."""


class Option(NamedTuple):
    source: Phrase
    target: Phrase
    """In its own case."""
    origin: str
    rank: int = 0
    sightings: int = 0
    """How many of the corpus's sentences have the source."""


class Outside(NamedTuple):
    options: list[Option]
    attested: list[tuple[Phrase, Phrase]]
    """The dictionary's pairs that the corpus bears out, to be aligned with it."""


def look_outside(
    pair: str, corpus: tuple[Ragged, Ragged], words: Sequence[Vocabulary], use_dictionary: bool
) -> Outside:
    """`words` are the vocabularies of the corpus's source and target."""
    candidates: list[Candidate] = []
    if use_dictionary and pair in _MAX_OPTIONS:
        candidates += into_english(*words) if pair == "zh-en" else into_chinese(words[0])
    targets = [tuple(map(str.lower, each.target)) for each in candidates]
    evidence = find_evidence(
        corpus, words[0].encode(each.source for each in candidates), words[1].encode(targets)
    )
    options = [*_likeliest(pair, candidates, evidence)]
    source, target = map(language, parse_pair(pair))
    if source.code == "zh" and "Latin" in target.scripts:
        ordinary = {each.source for each in candidates if not each.is_name}
        options += (each for each in _pinyin(corpus[0], words[0]) if each.source not in ordinary)
    rows = np.flatnonzero(evidence.is_attested).tolist()
    return Outside(options, [*dict.fromkeys((candidates[at].source, targets[at]) for at in rows)])


def _likeliest(pair: str, candidates: Sequence[Candidate], evidence: Evidence) -> Iterator[Option]:
    """The best few translations of each source."""
    costs = np.array([each.cost for each in candidates], np.float64)
    if pair == "en-zh":  # the dictionary's order does not rank the words that share a gloss
        costs -= np.log1p(np.minimum(evidence.target_counts, _COMMON))
    is_wanted = evidence.is_attested | (evidence.source_counts < _WELL_KNOWN)
    order, counts = costs.argsort(kind="stable"), evidence.source_counts.tolist()
    chosen: defaultdict[Phrase, list[Phrase]] = defaultdict(list)
    for row in order[is_wanted[order]].tolist():
        source, target, *_ = candidates[row]
        limit, earlier = (
            _MAX_OPTIONS[pair] if len(source) == 1 else _MAX_PHRASE_OPTIONS,
            chosen[source],
        )
        if len(earlier) < limit and target not in earlier:
            yield Option(source, target, DICTIONARY, len(earlier), counts[row])
            earlier.append(target)


def _pinyin(text: Ragged, words: Vocabulary) -> Iterator[Option]:
    """Each rare word as a name, unless it is a function word or, like 没发, states a fact."""
    for word, count in zip(words.words, np.bincount(text.values).tolist(), strict=False):
        name = language("zh").romanise(word) if 0 < count <= _RARE else ""
        if name and not states_a_fact("zh", word):
            yield Option((word,), (name,), PINYIN)
