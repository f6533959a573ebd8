"""CC-CEDICT's entries as phrase pairs in a model's tokens, before a corpus has had its say."""

from collections.abc import Iterator
from typing import NamedTuple

from motet_models.arrays.vocabulary import Vocabulary
from motet_models.dictionary.cedict import read_cedict
from motet_models.dictionary.inflections import inflected
from motet_shared.languages import language

Phrase = tuple[str, ...]

_MAX_CHARACTERS = 7
_MAX_GUESSED_CHARACTERS = 4
"""The longest word that the segmenter is likely to form without having it in its lexicon."""
_MAX_SOURCE_WORDS = 3
# What makes a candidate less likely, in units of one place in an entry's list of senses.
_MARKED_COST, _INFLECTED_COST, _SINGLE_CHARACTER_COST, _UNLISTED_COST = 5, 2.5, 2, 1


class Candidate(NamedTuple):
    source: Phrase
    target: Phrase
    """In its own case."""
    cost: float
    is_name: bool


def into_english(chinese: Vocabulary, english: Vocabulary) -> Iterator[Candidate]:
    """Each entry in every way that the segmenter may cut it. The arguments are a corpus's words."""
    import rjieba

    for word, glosses, is_name in read_cedict():
        # The glosses of a particle are those of another word: 吧 is also "bar".
        if len(word) > _MAX_CHARACTERS or (len(word) == 1 and language("zh").is_particle(word)):
            continue
        cuts = [tuple(rjieba.cut(word, hmm=False))]
        if len(cuts[0]) > 1:
            whole = [(word,)] if len(word) <= _MAX_GUESSED_CHARACTERS else []
            cuts = [*dict.fromkeys([*whole, *cuts, tuple(rjieba.cut(word))])]
        for sense, (text, is_verb, is_marked) in enumerate(glosses):
            target, cost = _tokens(text), sense + _MARKED_COST * is_marked
            for source in cuts:
                # Ordinary words may meet by chance where they spell slang, as 我去 does.
                if len(source) == 1 or not is_marked:
                    yield Candidate(source, target, cost, is_name)
            if word in chinese:
                for form in inflected(target, is_verb, english):
                    yield Candidate((word,), form, cost + _INFLECTED_COST, is_name)


def into_chinese(english: Vocabulary) -> Iterator[Candidate]:
    """The dictionary inverted, preferring early senses and everyday mainland words."""
    import rjieba

    for word, glosses, is_name in read_cedict():
        if len(word) > _MAX_CHARACTERS or not glosses:
            continue
        is_listed = len(rjieba.cut(word, hmm=False)) == 1
        oddness = _SINGLE_CHARACTER_COST * (len(word) == 1) + _UNLISTED_COST * (not is_listed)
        for sense, (text, is_verb, is_marked) in enumerate(glosses):
            source = tuple(text.lower().split())
            if "'" in text or len(source) > (1 if is_marked else _MAX_SOURCE_WORDS):
                continue
            cost = oddness + sense / 2 + _MARKED_COST * is_marked
            yield Candidate(source, tuple(word), cost, is_name)
            for form in () if is_name else inflected(source, is_verb, english):
                yield Candidate(form, tuple(word), cost + _INFLECTED_COST, is_name)


def _tokens(gloss: str) -> Phrase:
    if "'" in gloss:
        return tuple(token for _, token in language("en").target_tokens(gloss))
    return tuple(gloss.split())
