"""Turns a decoder's hypothesis into text: restores spans, case, spacing and markup."""

from bisect import bisect_right
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, islice, pairwise

from motet_models.arrays.vocabulary import RESERVED
from motet_models.casing import Truecaser
from motet_services.normalizer.asides import with_asides
from motet_services.normalizer.elements import TargetWord, insert_markup
from motet_services.normalizer.quote_context import QUOTATION_MARKS, without_context
from motet_services.normalizer.stray_marks import MARKS, with_sound_pairs
from motet_shared.documents import SentenceLayout
from motet_shared.languages.base import Language, Token
from motet_shared.nbest import UNLINKED, Surface
from motet_shared.numerals.finder import QUANTITY_KINDS
from motet_shared.sentence import Sentence
from motet_shared.symbols import is_placeholder, marked_position, marker, placeholder
from motet_shared.text.glossary import TERM
from motet_shared.text.markup.entities import escape
from motet_shared.text.punctuation import CLAUSE_ENDS, CLOSING, OPENING, QUOTES, SENTENCE_ENDS
from motet_shared.text.sentences import first_words
from motet_shared.text.spacing import space_tokens
from motet_shared.text.spans import NAME

_LINK, _TERM = placeholder("link"), placeholder(TERM)
_QUANTITIES = frozenset(map(placeholder, QUANTITY_KINDS))
_TRANSLATED = _QUANTITIES | {_TERM, placeholder(NAME)}
_CONVERTED = _QUANTITIES | {placeholder(NAME)}
"""The spans whose text a rule wrote, which take the requested script."""
_REPLACED_BY_ENDING = frozenset(".。,，:：")
_ENDS = SENTENCE_ENDS | CLAUSE_ENDS
_SPACED_BY_RULE = _ENDS | OPENING | CLOSING | QUOTES


@dataclass(frozen=True)
class Postprocessor:
    source: Language
    target: Language
    truecaser: Truecaser | None = None

    def postprocess(
        self,
        sentence: Sentence,
        layout: SentenceLayout,
        hypothesis: Sequence[str],
        links: Sequence[int],
        script: str = "",
        surface: Surface = (),
    ) -> str:
        """The hypothesis as text. Given a `surface`, its case and spacing are kept."""
        source = sentence.tokens
        if layout.has_context:
            hypothesis, links, surface = without_context(source, hypothesis, links, surface)
            source = tuple("" if token in QUOTATION_MARKS else token for token in source)
        if not (MARKS.isdisjoint(hypothesis) and MARKS.isdisjoint(source)):
            hypothesis, links, surface = with_sound_pairs(source, hypothesis, links, surface)
        if layout.ending is not None:
            hypothesis, links, surface = _with_ending(layout.ending, hypothesis, links, surface)
        if not surface and (stray := {*self._stray_words(sentence, hypothesis)}):
            hypothesis = [word for at, word in enumerate(hypothesis) if at not in stray]
            links = [link for at, link in enumerate(links) if at not in stray]
        spans = {span.position: span.text for span in sentence.spans}
        words, links, origins = _source_origins(sentence, hypothesis, links)
        verbatim = {at: spans[origin] for at, origin in origins.items() if origin in spans}
        copied = {at: origin for at, origin in origins.items() if origin not in spans}
        cased = [*map(str.lstrip, surface)] or self._restore_case(words, copied, layout)
        if surface and layout.continues:
            cased[:1] = self._amid_sentence(words[:1], cased[:1])
        cased = [verbatim.get(at, word) for at, word in enumerate(cased)]
        for at in first_words(words, layout.continues) if verbatim else ():
            is_plain_term = words[at] == _TERM and cased[at].partition(" ")[0].islower()
            if is_plain_term or words[at] in _QUANTITIES:  # a value can be in words: "five yuan"
                cased[at] = cased[at][0].upper() + cased[at][1:]
        kept = [at for at in verbatim if words[at] not in _CONVERTED]
        spaces = {at: " " * word[0].isspace() for at, word in enumerate(surface)}
        spaces = spaces or _source_spaces(words, cased, origins, layout)
        spaces |= _spaces_after_links(words)
        sources = ["" if link == UNLINKED else sentence.tokens[link] for link in links]
        converted = self._to_script(cased, kept, script, sources)
        spaced = self._standardise(space_tokens(self.target, converted, verbatim, spaces), verbatim)
        if layout.format != "text":
            spaced = [
                (space, word if at in verbatim else escape(word, layout.format))
                for at, (space, word) in enumerate(spaced)
            ]
        if not (layout.elements or layout.asides):
            return "".join(space + word for space, word in spaced)
        linked = [TargetWord(*spaced[at], link, at in verbatim) for at, link in enumerate(links)]
        if linked and links[-1] == len(sentence.tokens) - 1 and words[-1] in SENTENCE_ENDS:
            linked[-1] = linked[-1]._replace(is_pinned=True)
        if layout.asides:
            linked = with_asides(linked, layout.asides, sentence.tokens, self.target)
        return insert_markup(linked, layout.elements)

    def _amid_sentence(self, words: list[str], cased: list[str]) -> list[str]:
        """An engine gives a capital to any text, even to one that goes on with a sentence."""
        is_common = self.truecaser and all(word in self.truecaser for word in words)
        return self.truecaser.restore(words) if self.truecaser and is_common else cased

    def _stray_words(self, sentence: Sentence, hypothesis: Sequence[str]) -> Iterator[int]:
        """The positions of words that a phrase brought along, and that are wrong where they are."""
        is_one_word = len(sentence.tokens) == 1 and len(hypothesis) == 2
        if is_one_word and hypothesis[0] == self.target.definite_article:
            yield 0
        if "," in hypothesis and not _doubled_commas(sentence.tokens):
            yield from _doubled_commas(hypothesis)
        if sentence.spans:
            yield from _echoes(sentence, hypothesis)

    def _standardise(self, words: list[Token], kept: Collection[int]) -> list[Token]:
        """Replaces the regional words that a dictionary or an older model can still bring."""
        found = [*self.target.regional_words("".join(word for _, word in words))]
        edges = [*accumulate((len(word) for _, word in words), initial=0)] if found else []
        for start, end, standard in found:
            places = range(bisect_right(edges, start) - 1, bisect_right(edges, end) - 1)
            is_whole = (edges[places.start], edges[places.stop]) == (start, end)
            if is_whole and not any(at in kept for at in places):
                first = words[places.start][0], standard
                words[places.start : places.stop] = [first, *[("", "")] * (len(places) - 1)]
        return words

    def _to_script(
        self, words: list[str], kept: Collection[int], script: str, sources: Sequence[str]
    ) -> list[str]:
        """Converts the words together, since a character's form depends on its neighbours."""
        if script in ("", self.target.script_for(())):
            return words
        by_character = [source for word, source in zip(words, sources, strict=True) for _ in word]
        converted = iter(self.target.to_script("".join(words), script, by_character))
        forms = ["".join(islice(converted, len(word))) for word in words]
        return [words[at] if at in kept else form for at, form in enumerate(forms)]

    def copy(self, sentence: Sentence, layout: SentenceLayout, script: str = "") -> str:
        """Postprocesses a sentence as its own translation."""
        tokens = [marker(at) if is_placeholder(t) else t for at, t in enumerate(sentence.tokens)]
        return self.postprocess(sentence, layout, tokens, range(len(tokens)), script)

    def _restore_case(
        self, words: list[str], copied: dict[int, int], layout: SentenceLayout
    ) -> list[str]:
        """A copied word keeps any deliberate case from the source. The truecaser does the rest."""
        cased = self.truecaser.restore(words) if self.truecaser else list(words)
        all_caps = len(layout.written) > 2 and "".join(layout.written).isupper()
        chosen = set()
        for at, origin in copied.items():
            form = layout.written[origin]
            is_uninformative = form.islower() or all_caps or (origin == 0 and form.istitle())
            if not (self.source.spaced and is_uninformative):
                chosen.add(at)
            if at in chosen or not (self.truecaser and words[at] in self.truecaser):
                cased[at] = form
        for at in first_words(words, layout.continues):
            if at not in chosen and cased[at].islower():
                cased[at] = cased[at][0].title() + cased[at][1:]
        return cased


def _with_ending(
    ending: str, hypothesis: Sequence[str], links: Sequence[int], surface: Surface
) -> tuple[Sequence[str], Sequence[int], Surface]:
    """Puts `ending` in place of a final full stop or comma. A question stays a question."""
    length = len(hypothesis)
    while length > 1 and hypothesis[length - 1] in _REPLACED_BY_ENDING:
        length -= 1
    added = [ending] if ending and length and hypothesis[length - 1] not in SENTENCE_ENDS else []
    return (
        [*hypothesis[:length], *added],
        [*links[:length], *[UNLINKED] * len(added)],
        surface and (*surface[:length], *added),
    )


def _doubled_commas(tokens: Sequence[str]) -> list[int]:
    """The commas that another mark follows."""
    pairs = enumerate(pairwise(tokens))
    return [at for at, (token, after) in pairs if token == "," and after in _ENDS]


def _echoes(sentence: Sentence, hypothesis: Sequence[str]) -> list[int]:
    """The words that the value after them starts with, as in "about about ten minutes"."""
    openings = {
        marker(span.position): span.text.partition(" ")[0]
        for span in sentence.spans
        if sentence.tokens[span.position] in _QUANTITIES
    }
    pairs = enumerate(pairwise(hypothesis))
    return [at for at, (word, after) in pairs if word.isalpha() and openings.get(after) == word]


def _source_origins(
    sentence: Sentence, hypothesis: Sequence[str], links: Sequence[int]
) -> tuple[list[str], list[int], dict[int, int]]:
    """The words to write, their links, and the source position of each span or copy."""
    words: list[str] = []
    kept_links = []
    origins = {}
    for word, link in zip(hypothesis, links, strict=True):
        if word.startswith("<") and (position := marked_position(word)) is not None:
            origins[len(words)] = position
            word = sentence.tokens[position]
        elif word in RESERVED or is_placeholder(word):
            continue  # a rule's target can hold a placeholder that is aligned to nothing
        elif link != UNLINKED and sentence.tokens[link] == word:
            origins[len(words)] = link
        elif word in sentence.tokens and hypothesis.count(word) == 1:  # a link can be one off
            origins[len(words)] = sentence.tokens.index(word)
        kept_links.append(origins.get(len(words), link))
        words.append(word)
    return words, kept_links, origins


def _source_spaces(
    words: Sequence[str], texts: Sequence[str], origins: dict[int, int], layout: SentenceLayout
) -> dict[int, str]:
    """Neighbours that were copied together keep the space between them, or the lack of one."""
    return {
        at: " " if layout.spaces[origin] else ""
        for at, origin in origins.items()
        if origins.get(at - 1) == origin - 1
        and all(map(_keeps_spacing, layout.written[origin - 1 : origin + 1]))
        and (
            _TRANSLATED.isdisjoint(words[at - 1 : at + 1])
            or any(map(_is_sign, texts[at - 1 : at + 1]))
        )
    }


def _is_sign(text: str) -> bool:
    return not any(map(str.isalnum, text))


def _spaces_after_links(words: Sequence[str]) -> dict[int, str]:
    """A space after each link, even in Chinese, or the next word would become part of it."""
    return {
        at: " "
        for at, word in enumerate(words[1:], 1)
        if words[at - 1] == _LINK and word[0].isalnum()
    }


def _keeps_spacing(token: str) -> bool:
    return token not in _SPACED_BY_RULE and (token.isascii() or not token.isalpha())
