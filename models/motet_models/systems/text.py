"""The adapter that makes a system of any engine that takes text and gives text."""

import re
from abc import abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from itertools import zip_longest
from typing import ClassVar, NamedTuple

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from motet_models.align.lexicon import NULL_WORD, Lexicon
from motet_models.bundle import Bundle, Draft
from motet_models.combine.aligners.similarity import probability_table
from motet_models.nmt.placeholders import unused_codes
from motet_models.parts import FORWARD_LEXICON, vocabularies
from motet_models.search.spec import DecoderTrainingData
from motet_models.systems.protocol import System
from motet_shared.cards import SystemCard
from motet_shared.languages import language, parse_pair
from motet_shared.nbest import UNLINKED, NBest, ScoredText, Surface, Weights
from motet_shared.sentence import Sentence, Span
from motet_shared.stages import ServiceError
from motet_shared.strategy import Decoding
from motet_shared.symbols import marker
from motet_shared.text.inset_keys import INSET_KEY
from motet_shared.text.spacing import detokenise
from motet_shared.text.spans import MASK, Finder, TextSpan, find_spans, mask_spans

INITIAL_WEIGHTS = {"engine-score": 1.0, "length": 0.0}
_DIAGONAL_SHARPNESS = 2.0
"""How strongly a link prefers the source word at the same relative position."""


class _Hypothesis(NamedTuple):
    surface: Surface
    score: float


class TextSystem(System):
    """A subclass writes `translate` and, if its engine learns from the corpus, extends `train`.

    The engine sees each span in its final wording, and has to copy it.
    """

    CARD: ClassVar[SystemCard] = SystemCard(takes="text")
    writes_case = True
    """Whether the engine's case and spacing are worth keeping."""

    def __init__(self, bundle: Bundle, name: str) -> None:
        self.bundle, self.name = bundle, name
        self.source, self.target = map(language, parse_pair(bundle.card.pair))
        self._weights = self.weights(bundle, name)
        self._lexicon = bundle.load(FORWARD_LEXICON, Lexicon) if FORWARD_LEXICON in bundle else None

    @abstractmethod
    def translate(self, texts: Sequence[str]) -> Sequence[Sequence[ScoredText]]:
        """One or more translations of each text."""

    def wordings(self, sentence: Sentence) -> Iterator[Sentence]:
        """The sentence with its spans as the engine is to see them, for each attempt in turn."""
        yield without_keys(sentence)

    def decode(self, decoding: Decoding, sentences: Sequence[Sentence]) -> list[NBest]:
        found: dict[int, list[_Hypothesis]] = {}
        for attempt in zip_longest(*map(self.wordings, sentences)):
            shown = {at: each for at, each in enumerate(attempt) if each and not found.get(at)}
            outputs = self.translate([*map(with_spans, shown.values())]) if shown else []
            for (at, sentence), texts in zip(shown.items(), outputs, strict=True):
                found[at] = self._hypotheses(sentence, texts)
        return [
            self._nbest(sentence, found.get(at) or [self._between_spans(sentence)], decoding.nbest)
            for at, sentence in enumerate(sentences)
        ]

    @classmethod
    def card(cls, name: str) -> SystemCard:
        return cls.CARD

    @classmethod
    def train(
        cls, draft: Draft, name: str, data: DecoderTrainingData, limits: Mapping[str, int]
    ) -> None:
        cls.set_weights(draft, name, INITIAL_WEIGHTS)

    @classmethod
    def weights(cls, bundle: Bundle, name: str) -> dict[str, float]:
        part = f"systems/{name}/weights"
        return bundle.load(part, dict[str, float]) if part in bundle else {}

    @classmethod
    def set_weights(cls, draft: Draft, name: str, weights: Weights) -> None:
        changed = {feature: float(weight) for feature, weight in weights.items()}
        draft.save(f"systems/{name}/weights", cls.weights(draft, name) | changed)

    def _hypotheses(self, sentence: Sentence, texts: Sequence[ScoredText]) -> list[_Hypothesis]:
        """The translations that have each span exactly once."""
        hypotheses, wanted = [], sorted(each.text for each in sentence.spans)
        for text, score in texts:
            found = _find_copies(text, sentence.spans) if wanted else []
            if sorted(each.text for each in found) == wanted:
                markers = (marker(each.value) for each in found if isinstance(each.value, int))
                if surface := self._surface(mask_spans(text, found), markers):
                    hypotheses.append(_Hypothesis(surface, score))
        return hypotheses

    def _between_spans(self, sentence: Sentence) -> _Hypothesis:
        """Translates the text between the spans piece by piece, so that no span can be lost."""
        pieces = [piece.strip() for piece in sentence.text.split(MASK)]
        worded = [piece for piece in pieces if any(map(str.isalpha, piece))]
        best = {
            piece: max(texts, key=lambda each: each.score, default=ScoredText(""))
            for piece, texts in zip(worded, self.translate(worded) if worded else [], strict=True)
        }
        if not all(each.text.strip() for each in best.values()):
            raise ServiceError(f"the system {self.name} gave no translation")
        texts = (best[piece].text if piece in best else piece for piece in pieces)
        tokens = self.target.target_tokens(f" {MASK} ".join(t.replace(MASK, " ") for t in texts))
        masked = detokenise(self.target, [token for _, token in tokens])
        surface = self._surface(masked, (marker(span.position) for span in sentence.spans))
        return _Hypothesis(surface, sum(each.score for each in best.values()))

    def _surface(self, masked: str, markers: Iterator[str]) -> Surface:
        tokens = self.target.target_tokens(masked)
        return tuple(space + (next(markers) if word == MASK else word) for space, word in tokens)

    def _nbest(self, sentence: Sentence, hypotheses: Sequence[_Hypothesis], size: int) -> NBest:
        """Of the hypotheses that differ only in case or spacing, the best stays."""
        distinct: dict[tuple[str, ...], _Hypothesis] = {}
        for each in sorted(hypotheses, key=lambda each: -each.score):
            distinct.setdefault(tuple(word.lstrip().lower() for word in each.surface), each)
        nbest = NBest.of([*distinct])
        features = np.array([(each.score, len(each.surface)) for each in distinct.values()], "f4")
        surfaces = tuple(each.surface for each in distinct.values()) if self.writes_case else ()
        links, names = self._align(sentence, nbest), tuple(INITIAL_WEIGHTS)
        nbest = replace(nbest, links=links, names=names, features=features, surfaces=surfaces)
        return nbest.ranked(self._weights, size)

    def _align(self, sentence: Sentence, nbest: NBest) -> NDArray[np.int16]:
        """Links a marker or a copy to its origin, and any other word by IBM 1."""
        source = list(sentence.tokens)
        for span in sentence.spans:
            source[span.position] = marker(span.position)
        affinity = np.zeros((len(nbest.words), len(source) + 1))  # the last column is for no link
        if self._lexicon:
            source_words, target_words = vocabularies(self.bundle)
            givens = np.array([*source_words.ids(source), NULL_WORD], np.int32)
            emitted = np.array(target_words.ids(nbest.words), np.int32)
            affinity = probability_table(self._lexicon, givens, emitted).T
        if not set(source).isdisjoint(nbest.words):
            affinity[:, :-1] += 100 * (np.array(nbest.words)[:, None] == np.array(source))
        lengths = (nbest.offsets[1:] - nbest.offsets[:-1]).tolist()
        places = np.array([at / max(length - 1, 1) for length in lengths for at in range(length)])
        distances = np.abs(places[:, None] - np.arange(len(source)) / max(len(source) - 1, 1))
        affinity = affinity[nbest.tokens]
        linked = affinity[:, :-1] * np.exp(-_DIAGONAL_SHARPNESS * distances)
        is_linked = linked.max(axis=1) > affinity[:, -1]
        return np.where(is_linked, linked.argmax(axis=1), UNLINKED).astype(np.int16)


def with_spans(sentence: Sentence) -> str:
    """Its text, with each span's own in place of the MASK."""
    spans = iter(sentence.spans)
    return re.sub(MASK, lambda _: next(spans).text, sentence.text)


def without_keys(sentence: Sentence) -> Sentence:
    """The sentence with a short code for each span whose wording is not known until `finish`."""
    if not any(INSET_KEY.search(span.text) for span in sentence.spans):
        return sentence
    codes = unused_codes(with_spans(sentence))
    spans = (
        replace(span, text=next(codes)) if INSET_KEY.search(span.text) else span
        for span in sentence.spans
    )
    return replace(sentence, spans=tuple(spans))


def _find_copies(text: str, spans: Sequence[Span]) -> list[TextSpan]:
    """Every copy of a span in a translation, with that span's position as its value."""

    def finder(wording: str) -> Finder:
        # "15" is no copy in "150", "1.15" or "15,000", nor "Li" in "Lisa".
        before = r"(?<![A-Za-z0-9])(?<!\d[.,](?=\d))" if re.match("[A-Za-z0-9]", wording) else ""
        after = r"(?![A-Za-z0-9]|(?<=\d)[.,]\d)" if re.search(r"[A-Za-z0-9]\Z", wording) else ""
        positions = (span.position for span in spans if span.text == wording)
        return lambda rest: (
            TextSpan(*match.span(), "", wording, value=next(positions, None))
            for match in re.finditer(before + re.escape(wording) + after, rest)
        )

    longest_first = sorted(dict.fromkeys(span.text for span in spans), key=len, reverse=True)
    return find_spans(text, map(finder, longest_first))
