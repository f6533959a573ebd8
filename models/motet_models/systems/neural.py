"""The system `neural`: a Transformer that translates, and scores other systems' hypotheses."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

import numpy as np
import regex
from msgspec.structs import replace

from motet_models.bundle import Bundle
from motet_models.casing import Truecaser
from motet_models.nmt.placeholders import (
    PLACEHOLDER,
    all_placeholders,
    number_by_kind,
    numbered_placeholder,
    unused_codes,
)
from motet_models.nmt.settings import FOLDER_PART, SETTINGS_PART, NmtSettings
from motet_models.nmt.subwords import can_copy
from motet_models.systems.text import TextSystem, with_spans, without_keys
from motet_models.systems.unseen_words import UnseenWords
from motet_shared.cards import SystemCard
from motet_shared.languages.catalogue import script_class
from motet_shared.nbest import NBest, ScoredText
from motet_shared.sentence import Sentence
from motet_shared.symbols import marker
from motet_shared.text.glossary import TERM
from motet_shared.text.sentences import first_words
from motet_shared.text.spacing import space_tokens

LOGPROB = "neural-logprob"
_FEATURES = (LOGPROB, "neural-mean-logprob", "neural-subwords")


class NeuralSystem(TextSystem):
    CARD = SystemCard(takes="text", scores=True)

    def __init__(self, bundle: Bundle, name: str) -> None:
        from motet_models.nmt.model import NmtModel  # other systems' processes need not load it

        super().__init__(bundle, name)
        self._settings = bundle.load(SETTINGS_PART, NmtSettings)
        self._model = NmtModel(bundle.load(FOLDER_PART, Path), self._settings, self.target.spaced)
        self.writes_case = self._settings.is_cased
        self._truecaser = Truecaser.load(bundle) if self.writes_case else None
        self._unseen = UnseenWords(bundle) if self._settings.placeholders else None
        scripts = (*self.source.scripts, *self.target.scripts, "Latin", "Common")
        own = script_class(scripts) if self.source.scripts and self.target.scripts else r"\p{L}"
        self._foreign = regex.compile(rf"[\p{{L}}--{own}]+", regex.V1)

    def translate(self, texts: Sequence[str]) -> list[list[ScoredText]]:
        """The model is not shown the words of a third script, nor those that it never learnt."""
        hidden = [self._hide_words(text) for text in texts]
        found = self._model.translate([text for text, _ in hidden])
        return [
            [ScoredText(_restored(text, words), score) for text, score in translations]
            for (_, words), translations in zip(hidden, found, strict=True)
        ]

    def wordings(self, sentence: Sentence) -> Iterator[Sentence]:
        """A model that Motet trained has placeholders. A pretrained one has to copy."""
        if limits := self._settings.placeholders:
            kinds = (sentence.tokens[span.position][1:-1] for span in sentence.spans)
            numbered = number_by_kind(kinds, limits)
            if all(number < limits[kind] for kind, number in numbered):
                yield _reworded(sentence, [numbered_placeholder(*each) for each in numbered])
            return
        sentence = without_keys(sentence)
        texts = [span.text for span in sentence.spans]
        if can_copy(texts, self._model.source, self._model.target):
            yield sentence
        if texts:
            yield _reworded(sentence, [*islice(unused_codes(sentence.text), len(texts))])

    def score(self, items: Sequence[tuple[Sentence, NBest]]) -> list[NBest]:
        shown = [
            next(self.wordings(sentence), None) or without_keys(sentence) for sentence, _ in items
        ]
        pairs = [
            (with_spans(sentence), [self._text(sentence, nbest, at) for at in range(len(nbest))])
            for sentence, (_, nbest) in zip(shown, items, strict=True)
        ]
        return [
            nbest.with_features(
                _FEATURES, np.array([(total, total / max(size, 1), size) for total, size in row])
            )
            for (_, nbest), row in zip(items, self._model.likelihoods(pairs), strict=True)
        ]

    def _hide_words(self, text: str) -> tuple[str, dict[str, str]]:
        """The text with a stand-in for each word to hide, and the translation of each stand-in."""
        words = {word: word for word in self._foreign.findall(text)}
        words |= self._unseen.in_text(text) if self._unseen else {}
        if not words:
            return text, {}
        terms = all_placeholders({TERM: self._settings.placeholders.get(TERM, 0)})
        free = (each for each in terms if each not in text) if terms else unused_codes(text)
        translations: dict[str, str] = {}

        def hide(found: re.Match[str]) -> str:
            if found[0] not in words or not (stand_in := next(free, None)):
                return found[0]
            translations[stand_in] = words[found[0]]
            return stand_in

        longest_first = "|".join(map(re.escape, sorted(words, key=len, reverse=True)))
        whole_word = rf"(?<![A-Za-z])(?:{longest_first})(?![A-Za-z])"
        return re.sub(f"{PLACEHOLDER.pattern}|{whole_word}", hide, text), translations

    def _text(self, sentence: Sentence, nbest: NBest, rank: int) -> str:
        """A hypothesis as this model would write it."""
        words = nbest.hypothesis(rank)
        wordings = {marker(span.position): span.text for span in sentence.spans}
        spans = [at for at, word in enumerate(words) if word in wordings]
        if self.writes_case:
            words = [*map(str.lstrip, nbest.surface(rank))] or self._cased(sentence, words)
        tokens = space_tokens(self.target, [wordings.get(word, word) for word in words], spans)
        return "".join(space + word for space, word in tokens)

    def _cased(self, sentence: Sentence, words: list[str]) -> list[str]:
        """A word that the truecaser lacks was probably copied, and takes the source's case."""
        typed = {word.lower(): word for word in re.findall(r"\w+", sentence.text)}
        cased = [typed.get(word, word) for word in words]
        if truecaser := self._truecaser:
            restored = zip(words, truecaser.restore(words), cased, strict=True)
            cased = [usual if word in truecaser else own for word, usual, own in restored]
        for at in first_words(words):
            cased[at] = cased[at][0].upper() + cased[at][1:]
        return cased


def _restored(text: str, words: dict[str, str]) -> str:
    """A word whose stand-in was lost goes at the end."""
    for stand_in, word in reversed(words.items()):  # X10 before X1
        text = text.replace(stand_in, f" {word}") if stand_in in text else f"{text} {word}"
    return " ".join(text.split()) if words else text


def _reworded(sentence: Sentence, texts: Sequence[str]) -> Sentence:
    spans = (replace(span, text=text) for span, text in zip(sentence.spans, texts, strict=True))
    return replace(sentence, spans=tuple(spans)) if texts else sentence
