"""Translates a person or a place word by word, and an organisation by its structure."""

import re
from collections.abc import Container, Mapping
from typing import NamedTuple

from motet_models.names.lexicon import (
    MODIFIERS,
    ORGANISATION,
    ORGANISATION_HEADS,
    PERSON,
    PLACE_HEADS,
    TRANSLITERATING,
)
from motet_shared.languages.pinyin import to_pinyin
from motet_shared.languages.surnames import CHINESE_SURNAMES, split_name

_LONGEST_LISTED = 10
_LONGEST_HEAD = 4
_LONGEST_SPELT = 3
_DIVISION = re.compile(".{2,4}?[省市县区镇](?<!超市)(?=...)")
_NAMED_AFTER_PLACE = ("银行", "大学")
"""Bank of Beijing, and University of Oslo."""
_BRANCHES = ("分公司", "分行")


class Part(NamedTuple):
    word: str
    translation: str
    is_spelt: bool = False
    """Whether no list has it, so that it is written in Pinyin."""


class StructuredTranslator:
    """An organisation is its place, its own name, what it does and a head, and perhaps a unit."""

    def __init__(
        self, spellings: Mapping[str, str], learnt_heads: Mapping[str, str], is_english: bool
    ) -> None:
        built_in = PLACE_HEADS | ORGANISATION_HEADS | MODIFIERS if is_english else {}
        heads = {**learnt_heads, **built_in}
        self._heads = {head: " ".join(map(str.capitalize, heads[head].split())) for head in heads}
        self._spellings, self._is_english = spellings, is_english

    def parts(self, name: str, kind: str) -> list[Part]:
        """In the order of the translation."""
        if name in self._spellings:
            return [Part(name, self._spellings[name])]
        if kind == PERSON:
            return self._person(name)
        if kind == ORGANISATION and self._is_english:
            return self._organisation(name)
        return self._place(name)

    def _person(self, name: str) -> list[Part]:
        if "·" in name:  # a foreign name, in its own order
            return [part for word in name.split("·") for part in self._given(word)]
        if listed := _longest_prefix(name, self._spellings):
            return [Part(listed, self._spellings[listed]), *self._given(name[len(listed) :])]
        surname, given = split_name(name)
        is_foreign = len(given) > 1 and TRANSLITERATING.issuperset(name)
        if surname in CHINESE_SURNAMES and 0 < len(given) <= 2 and not is_foreign:
            return [
                Part(surname, CHINESE_SURNAMES[surname], True),
                Part(given, to_pinyin(given), True),
            ]
        return self._given(name)

    def _given(self, name: str) -> list[Part]:
        spelling = self._spellings.get(name)
        return [Part(name, spelling or to_pinyin(name), not spelling)] if name else []

    def _place(self, name: str) -> list[Part]:
        """Listed places from the left and heads from the right. What is between them is spelt."""
        if not name or name in self._heads:
            return [Part(name, self._heads[name])] if name else []
        if name not in self._spellings and (division := _DIVISION.match(name)):
            return self._place(division[0]) + self._place(name[division.end() :])
        if listed := _longest_prefix(name, self._spellings, self._heads):
            return [Part(listed, self._spellings[listed]), *self._place(name[len(listed) :])]
        for start in range(max(2, len(name) - _LONGEST_HEAD), len(name)):
            if head := self._heads.get(name[start:]):
                return [*self._place(name[:start]), Part(name[start:], head)]
        own = name if len(name) <= _LONGEST_SPELT else name[:2]
        return [Part(own, to_pinyin(own), True), *self._place(name[len(own) :])]

    def _organisation(self, name: str) -> list[Part]:
        for end in range(3, len(name) - 1):
            parent, unit = name[:end], name[end:]
            if parent.endswith((*ORGANISATION_HEADS,)) and unit.endswith((*ORGANISATION_HEADS,)):
                if unit.endswith(_BRANCHES):
                    return self.parts(parent, ORGANISATION) + self._place(unit)
                return [*self._place(unit), Part("", "of"), *self.parts(parent, ORGANISATION)]
        parts = self._place(name)
        if len(parts) == 2 and not parts[0].is_spelt and parts[1].word in _NAMED_AFTER_PLACE:
            return [parts[1], Part("", "of"), parts[0]]
        return parts


def _longest_prefix(name: str, listed: Container[str], heads: Container[str] = ()) -> str:
    """One that leaves no lone character, unless that is a head."""
    for end in range(min(len(name), _LONGEST_LISTED), 1, -1):
        if name[:end] in listed and (len(name) - end != 1 or name[end:] in heads):
            return name[:end]
    return ""
