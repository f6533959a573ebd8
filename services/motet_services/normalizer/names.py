"""Makes spans of the Chinese names that a model's phrases would get wrong.

The recogniser proposes names, and rules refuse those that would hide an ordinary word.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import accumulate
from typing import Self

from motet_models.bundle import Bundle
from motet_models.names.labels import Name
from motet_models.names.lexicon import HEAD_KINDS, MODIFIERS, ORGANISATION, PERSON
from motet_models.names.structure import Part, StructuredTranslator
from motet_models.names.training import NameModel
from motet_services.normalizer.unknown import SURE, Groups, Guess, UnknownWordHandler, Word
from motet_shared.languages.surnames import CHINESE_SURNAMES, GIVEN_NAME_CHARACTERS
from motet_shared.meaning.comparison import states_a_fact
from motet_shared.text.spans import NAME, TextSpan

_NAME = re.compile("[㐀-鿿]+(?:·[㐀-鿿]+)*")
_GRAMMAR = frozenset("不没别的是在和与或跟给把被让对从连也都就还很又再我你他她")
_HEADS = (*HEAD_KINDS, "·")
_LONGEST_NAME = 24
_COMMON_RANK = 3000
"""A commoner word is surely an ordinary one."""


class NameFinder:
    def __init__(self, model: NameModel, unknown: UnknownWordHandler) -> None:
        self._recogniser, self._seen = model.recogniser, frozenset(model.seen)
        self._unknown, self._known = unknown, unknown.known
        is_english = unknown.target.code == "en"
        self._translator = StructuredTranslator(model.spellings, unknown.names.heads, is_english)
        self._common = {word for word, rank in unknown.ranks.items() if rank < _COMMON_RANK}

    @classmethod
    def load(cls, bundle: Bundle, unknown: UnknownWordHandler | None) -> Self | None:
        model = NameModel.load(bundle)
        return cls(model, unknown) if model and unknown else None

    def resolve(self, words: Sequence[Word]) -> tuple[Groups, Groups]:
        """The typed words and their replacements. The last word of a name takes all of it."""
        typed, written = [[word] for word in words], [word.written for word in words]
        if not any(map(self._may_start_name, written, (*written[1:], ""))):
            return typed, [self._unknown.resolve(word, False, 0.0) for word in words]
        text, edges = "".join(written), [*accumulate(map(len, written), initial=0)]
        names, chances = self._recogniser.recognise(text)
        odds = chances.tolist()
        groups = [
            self._unknown.resolve(word, False, sum(odds[start:end]) / (end - start))
            for word, start, end in zip(words, edges, edges[1:], strict=False)
        ]
        done = 0
        for name in names:
            first, last = bisect_right(edges, name.start) - 1, bisect_left(edges, name.end)
            before, after = text[edges[first] : name.start], text[name.end : edges[last]]
            covered, chance = words[first:last], min(odds[name.start : name.end])
            is_cut = (before and self._is_word(covered[0])) or (
                after and self._is_word(covered[-1])
            )
            if first < done or is_cut or not (span := self._span(text, name, covered, chance)):
                continue
            group = [*self._rest(before), span, *self._rest(after)]
            group[0] = group[0]._replace(space=covered[0].space)
            emptied: Groups = [[] for _ in covered[1:]]
            typed[first:last], groups[first:last] = [*emptied, [*covered]], [*emptied, group]
            done = last
        return typed, groups

    def _may_start_name(self, word: str, after: str) -> bool:
        """A cheap test that spares most sentences the recogniser."""
        if word in CHINESE_SURNAMES and (
            after in GIVEN_NAME_CHARACTERS or after not in self._common
        ):
            return True
        if word in self._common or not _NAME.match(word):
            return False
        return not self._known.has_rule(word) or after.endswith(_HEADS) or after in MODIFIERS

    def _span(self, text: str, name: Name, covered: Sequence[Word], chance: float) -> Word | None:
        """None if the name is better left to the decoder, or could not be written."""
        word, tokens = text[name.start : name.end], [each.written for each in covered]
        if len(word) > _LONGEST_NAME or not _NAME.fullmatch(word):
            return None
        if not self._unknown.source.romanise(word.replace("·", "")) or states_a_fact("zh", word):
            return None
        has_rules = all(map(self._is_word, covered))
        if self._known.has_rule(word) or (has_rules and (word in self._seen or chance < SURE)):
            return None
        parts = self._translator.parts(word, name.kind)
        is_word_by_word = all(part.word in tokens and not part.is_spelt for part in parts)
        if has_rules and is_word_by_word and name.kind != ORGANISATION:
            return None
        if any(self._hides_word(parts, token, name.kind) for token in tokens):
            return None
        if not all(part.translation for part in parts):
            return None
        span = TextSpan(0, 0, NAME, " ".join(part.translation for part in parts))
        is_doubtful = (has_rules or chance < SURE) and any(part.is_spelt for part in parts)
        return Word("", word, span, True, Guess(word, 1, is_doubtful))

    def _hides_word(self, parts: Sequence[Part], token: str, kind: str) -> bool:
        """Whether Pinyin would take the place of an ordinary word, as in 阳光酒店."""
        spelt = "".join(part.word if part.is_spelt else " " for part in parts)
        if len(token) < 2 or not self._known.has_rule(token):
            return token in _GRAMMAR and token in spelt
        is_spelt = any(token[at : at + 2] in spelt for at in range(len(token) - 1))
        return is_spelt and (kind != PERSON or token in self._common)

    def _is_word(self, word: Word) -> bool:
        return word.written == "·" or self._known.has_rule(word.written)

    def _rest(self, text: str) -> list[Word]:
        """What the segmenter took for one word with a name."""
        return self._unknown.resolve(Word("", text), False, 0.0) if text else []
