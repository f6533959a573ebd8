"""Trains the recogniser on the names that a corpus labels, and on others in their place."""

import random
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, Self, TypeVar

from motet_models.bundle import Bundle, Draft
from motet_models.names.labels import LabelledText, Name, NameLabeller, Tokens
from motet_models.names.lexicon import (
    KINDS,
    MODIFIERS,
    ORGANISATION,
    ORGANISATION_HEADS,
    PERSON,
    PLACE,
    PLACE_HEADS,
    Lexicon,
    ProperNoun,
)
from motet_models.names.recogniser import NameRecogniser
from motet_shared.languages.surnames import CHINESE_SURNAMES, GIVEN_NAME_CHARACTERS

NAME_MODEL = "name-recogniser"
_MOST_PAIRS = 100_000
_MOST_WITH_NAMES, _MOST_WITHOUT = 8000, 24_000
_VARIANTS = 2
_USUAL_NAME = 3
_MOST_REPEATS = 50
"""A name that a corpus has more often is always replaced, or "Tom" would be half of all names."""
_LEAST_WITH_NAMES = 100
"""With fewer sentences, the segmenter's tag is the better guess."""
_COMMON_SURNAMES = "王李张刘陈杨黄赵吴周徐孙朱胡郭何高林"
_SURNAMES = [*CHINESE_SURNAMES, *_COMMON_SURNAMES * 10]
_MADE_UP_SHARES = {PERSON: 0.5, PLACE: 0.25, ORGANISATION: 0.5}

Item = TypeVar("Item")


class NameModel(NamedTuple):
    recogniser: NameRecogniser
    spellings: dict[str, str]
    """Of the listed names."""
    seen: list[str]
    """The corpus's own names, which its phrases translate."""

    @classmethod
    def load(cls, bundle: Bundle) -> Self | None:
        return bundle.load(NAME_MODEL, cls) if NAME_MODEL in bundle else None


def train_names(draft: Draft, pairs: Sequence[tuple[Tokens, Tokens]], lexicon: Lexicon) -> None:
    """Takes Chinese words, and translations in their own case. Too few names give no part."""
    generator = random.Random(0)
    labelled = [*label_pairs(_sample(pairs, _MOST_PAIRS, generator), lexicon)]
    labelled = [*dict.fromkeys(each for each in labelled if each.text)]
    named = [each for each in labelled if each.names]
    if len(named) < _LEAST_WITH_NAMES:
        return
    seen = {text[start:end]: kind for text, names in named for start, end, kind in names}
    listed = {word: noun for word, noun in lexicon.items() if noun.kind}
    source = _NameSource({word: ProperNoun("", kind) for word, kind in seen.items()} | listed)
    examples = [
        *_varied(_sample(named, _MOST_WITH_NAMES, generator), source),
        *_sample([each for each in labelled if not each.names], _MOST_WITHOUT, generator),
    ]
    spellings = {word: noun.spelling for word, noun in listed.items()}
    draft.save(NAME_MODEL, NameModel(NameRecogniser.train(examples), spellings, sorted(seen)))


def label_pairs(pairs: Sequence[tuple[Tokens, Tokens]], lexicon: Lexicon) -> Iterator[LabelledText]:
    """The sentences whose names are all known."""
    counts = Counter(word for _, translation in pairs for word in translation[1:])
    lower = {word for word in counts if word.islower()}
    proper = {word for word in lower if len(word) > 2 and counts[word.title()] > counts[word]}
    labeller = NameLabeller(lexicon, lower - proper, proper)
    labelled = [labeller.label(*pair) for pair in pairs]
    names = Counter(word for each in labelled if each for word in each.words)
    usual = {word for word, count in names.items() if count >= _USUAL_NAME}
    for (chinese, _), each in zip(pairs, labelled, strict=True):
        # A free translation has "American" for 美国, which is a name all the same.
        if each and all(word in "".join(each.words) for word in usual.intersection(chinese)):
            yield each


class _NameSource:
    """Draws names of a kind: listed ones, and ones made up by the usual patterns."""

    def __init__(self, nouns: Mapping[str, ProperNoun]) -> None:
        self._listed = {kind: sorted(w for w in nouns if nouns[w].kind == kind) for kind in KINDS}
        chinese = (w for w in self._listed[PERSON] if len(w) == 3 and w[0] in _COMMON_SURNAMES)
        self._given = [*sorted(GIVEN_NAME_CHARACTERS) * 4, *"".join(w[1:] for w in chinese)]
        self._random = random.Random(0)

    def draw(self, kind: str) -> str:
        choose, chance = self._random.choice, self._random.random
        if self._listed[kind] and chance() > _MADE_UP_SHARES[kind]:
            return choose(self._listed[kind])
        own = choose(self._given) + choose(self._given)
        if kind == PERSON and self._listed[kind] and chance() < 0.15:
            return f"{choose(self._listed[kind])}·{choose(self._listed[kind])}"
        if kind == PERSON:
            return choose(_SURNAMES) + own[: 1 + (chance() < 0.7)]
        if kind == PLACE:
            return own + choose([*PLACE_HEADS])
        place = self.draw(PLACE)[:2] * (chance() < 0.3)
        modifier = choose([*MODIFIERS]) * (chance() < 0.3)
        return place + own + modifier + choose([*ORGANISATION_HEADS])

    def other_kind(self, kind: str) -> str:
        """A corpus names few organisations, and most of them could stand where a place does."""
        return ORGANISATION if kind == PLACE and self._random.random() < 0.2 else kind


def _varied(examples: Iterable[LabelledText], source: _NameSource) -> Iterator[LabelledText]:
    """Each sentence with other names, and as it is until its names have been seen enough."""
    counts = Counter[str]()
    for example in examples:
        counts.update(example.words)
        if min(map(counts.__getitem__, example.words)) <= _MOST_REPEATS:
            yield example
        yield from (_renamed(example, source) for _ in range(_VARIANTS))


def _renamed(example: LabelledText, source: _NameSource) -> LabelledText:
    text, names, done = "", [], 0
    for start, end, kind in example.names:
        text, kind = text + example.text[done:start], source.other_kind(kind)
        word = source.draw(kind)
        names.append(Name(len(text), len(text) + len(word), kind))
        text, done = text + word, end
    return LabelledText(text + example.text[done:], tuple(names))


def _sample(items: Sequence[Item], most: int, generator: random.Random) -> Sequence[Item]:
    return generator.sample(items, most) if len(items) > most else items
