"""Turns a text into tokenised sentences for the decoders."""

from collections.abc import Iterator, Sequence
from functools import lru_cache, partial
from itertools import accumulate, chain
from typing import NamedTuple

from msgspec.structs import replace

from motet_services.normalizer.chat.reader import ChatReader
from motet_services.normalizer.chat.typos import is_english_word
from motet_services.normalizer.elements import align_to_tokens, split_by_segment
from motet_services.normalizer.postprocessor import Postprocessor
from motet_services.normalizer.unknown import UnknownWordHandler, Word
from motet_shared.documents import Document, InlineElement, PrepareOptions, SentenceLayout
from motet_shared.languages.base import Language, Token
from motet_shared.languages.pinyin import is_pinyin
from motet_shared.sentence import MAX_SENTENCE_TOKENS, Sentence, Span
from motet_shared.symbols import is_placeholder, placeholder
from motet_shared.text.characters import unify_characters
from motet_shared.text.glossary import Glossary
from motet_shared.text.markup.blocks import TextBlock, text_blocks
from motet_shared.text.markup.entities import escape
from motet_shared.text.people import Person
from motet_shared.text.protected import span_finders
from motet_shared.text.sentences import is_layout, split_clauses, split_sentences
from motet_shared.text.spans import MASK, Finder, TextSpan, find_spans, mask_spans, pattern_finder

CLAUSE_TOKENS = 80
"""A longer sentence is translated in pieces, since a chart's time grows faster than its length."""

_LIST_ITEM = "item"
_BULLET = r"(?:[-–*+•·]|#{1,6}|>{1,6}|\d{1,3}[.)])(?<=(?:^|[\r\n])[ \t]*\S{1,6})(?= )"
_bullets = pattern_finder(_LIST_ITEM, "[-–*+•·#>.)] ", _BULLET)
_glossary = lru_cache(maxsize=16)(Glossary)


class _Segment(NamedTuple):
    """Tokens that are decoded together."""

    positions: range
    is_last_of_clause: bool = True
    is_last_of_sentence: bool = True
    is_first_of_sentence: bool = True


class Preprocessor:
    def __init__(self, source: Language, target: Language, unknown: UnknownWordHandler | None):
        self.source, self.target, self.unknown = source, target, unknown
        self.finders = span_finders(source, target)
        self.chat = ChatReader(source, unknown)
        self.postprocessor = Postprocessor(source, target)
        """Translates a sentence with no words, such as a lone date, without a decoder."""

    def preprocess(self, text: str, options: PrepareOptions) -> Document:
        parts = text_blocks(text, options.markup) if options.split else [TextBlock(text)]
        sentences, layouts, pending = [], [], []
        for part in parts:
            for segment in [part] if isinstance(part, str) else self._split_block(part, options):
                if isinstance(segment, str):
                    pending.append(segment)
                else:
                    sentences.append(segment[0])
                    layouts.append(replace(segment[1], before="".join(pending)))
                    pending = []
        return Document(tuple(sentences), tuple(layouts), "".join(pending))

    def _split_block(
        self, block: TextBlock, options: PrepareOptions
    ) -> Iterator[str | tuple[Sentence, SentenceLayout]]:
        """Yields, in order, text that needs no decoder and the sentences that do."""
        own_finders = self._own_finders(block, options)
        if options.split and (respelt := self.chat.respell(block, own_finders)) is not block:
            block, own_finders = respelt, self._own_finders(respelt, options)
        found = self._find_spans(block, own_finders, options)
        masked = mask_spans(block.text, found)
        tokens = self.source.source_tokens(masked)
        masks = (position for position, (_, token) in enumerate(tokens) if token == MASK)
        spans = dict(zip(masks, found, strict=True))
        segments = [*self._segments(tokens, spans, options)]
        elements = align_to_tokens(self.source, block, found, tokens)
        by_segment = split_by_segment(elements, [segment.positions for segment in segments])
        format = options.markup.format
        escaped = partial(escape, format=format)

        ending = None
        for segment, marked in zip(segments, by_segment, strict=True):
            yield escaped(self._space_before(tokens, spans, segment.positions.start))
            words = [[Word(*tokens[at], spans.get(at))] for at in segment.positions]
            groups = self._replace_unknown(words, options)
            continues = not segment.is_first_of_sentence and ending != "?"
            mark, ending = self._missing_mark(segment, words, options)
            if mark:
                words, groups = [*words, [Word("", mark)]], [*groups, [Word("", mark)]]
            layout = SentenceLayout("", (), (), continues, format=format, ending=ending)
            sentence, layout = _sentence(
                groups, _sentence_text(words, groups, options), marked, layout
            )
            if any(_has_letters(token) for token in sentence.tokens):
                yield sentence, layout
            else:
                yield self.postprocessor.copy(sentence, layout, options.script)
        yield escaped(_trailing_space(masked) if tokens else block.text)

    def _own_finders(self, block: TextBlock, options: PrepareOptions) -> list[Finder]:
        """The finders of a request's markup and glossary, which come before the language's."""
        finders: list[Finder] = [lambda _: block.atoms] if block.atoms else []
        if options.split:
            finders.append(_bullets)
        if options.glossary:
            finders.append(_glossary(options.glossary, self.source, self.target))
        return finders

    def _find_spans(
        self, block: TextBlock, own_finders: Sequence[Finder], options: PrepareOptions
    ) -> list[TextSpan]:
        found = find_spans(block.text, [*own_finders, *self.finders])
        found = [span for span in found if not self._is_learnt_name(span)]
        if (format := options.markup.format) == "text":
            return found
        atoms = set(block.atoms)
        return [
            span if span in atoms else span._replace(text=escape(span.text, format))
            for span in found
        ]

    def _is_learnt_name(self, span: TextSpan) -> bool:
        """Whether a span would copy a surname that the corpus translates, and only as a name."""
        if not (isinstance(span.value, Person) and self.unknown and self.source.code == "en"):
            return False
        surname = span.value.surname
        is_copied = span.target[0] == surname and not span.target[-1].isascii()
        is_learnt = surname in self.unknown.ranks and self.unknown.known.has_rule(surname)
        return is_copied and is_learnt and not (is_pinyin(surname) or is_english_word(surname))

    def _segments(
        self, tokens: Sequence[Token], spans: dict[int, TextSpan], options: PrepareOptions
    ) -> Iterator[_Segment]:
        limit = CLAUSE_TOKENS if options.split else MAX_SENTENCE_TOKENS
        for sentence in split_sentences(tokens) if options.split else [range(len(tokens))]:
            if _is_bullet(spans, sentence.start):
                yield _Segment(sentence[:1])
                sentence = sentence[1:]
            if not sentence:
                continue
            punctuates = options.split and options.punctuate
            for clause in self.chat.clauses(tokens, sentence) if punctuates else [sentence]:
                for part in split_clauses(tokens, clause, limit):
                    ends = part.stop == clause.stop, part.stop == sentence.stop
                    yield _Segment(part, *ends, part.start == sentence.start)

    def _missing_mark(
        self, segment: _Segment, words: Sequence[Sequence[Word]], options: PrepareOptions
    ) -> tuple[str, str | None]:
        """The final mark to decode a segment with, and the one to show in its translation."""
        if not (options.split and options.punctuate and segment.is_last_of_clause):
            return "", None
        written, last = [word.written for (word,) in words], words[-1][0]
        is_open = last.written[-1].isalnum() or (last.span and last.span.text[-1].isalnum())
        is_worded = any(word != MASK and _has_letters(word) for word in written)
        has_room = len(words) < CLAUSE_TOKENS
        mark = self.chat.final_mark(written) if is_open and is_worded and has_room else None
        if mark in ("?", "？"):
            return mark, "?"
        return mark or "", "," if not segment.is_last_of_sentence else mark and ""

    def _replace_unknown(
        self, words: list[list[Word]], options: PrepareOptions
    ) -> list[list[Word]]:
        """Each word's replacements. None is made if that would leave too many tokens, or none."""
        if not self.unknown:
            return words
        resolved = [self.unknown.resolve(word, options.drop_unknown) for (word,) in words]
        return resolved if 0 < sum(map(len, resolved)) <= MAX_SENTENCE_TOKENS else words

    def _space_before(
        self, tokens: Sequence[Token], spans: dict[int, TextSpan], position: int
    ) -> str:
        """The space before a segment: the source's layout, or else the target language's own."""
        space = tokens[position][0]
        if position == 0 or len(space) > 1 or is_layout(space) or _is_bullet(spans, position - 1):
            return space
        if self.target.spaced:
            return " "
        previous = tokens[position - 1][1]
        return space if previous.isalnum() or previous == MASK else ""


def _has_letters(token: str) -> bool:
    return not is_placeholder(token) and any(map(str.isalpha, token))


def _trailing_space(text: str) -> str:
    visible = unify_characters(text)
    return visible[len(visible.rstrip()) :]


def _is_bullet(spans: dict[int, TextSpan], position: int) -> bool:
    return position in spans and spans[position].kind == _LIST_ITEM


def _sentence_text(
    words: Sequence[Sequence[Word]], groups: Sequence[Sequence[Word]], options: PrepareOptions
) -> str:
    """The text that a text system sees: words as typed, unless dropped or turned into spans."""
    shown = (
        group if any(one.span for one in group) or (options.drop_unknown and not group) else word
        for word, group in zip(words, groups, strict=True)
    )
    texts = (one.space + (MASK if one.span else one.written) for one in chain(*shown))
    return "".join(texts).lstrip()


def _sentence(
    groups: Sequence[Sequence[Word]],
    text: str,
    elements: Sequence[InlineElement],
    layout: SentenceLayout,
) -> tuple[Sentence, SentenceLayout]:
    """Builds a sentence. Each group replaces one token, and `elements` index those tokens."""
    words = [*chain.from_iterable(groups)]
    starts = [*accumulate(map(len, groups), initial=0)]
    sentence = Sentence(
        tuple(placeholder(span.kind) if span else word.lower() for _, word, span, _ in words),
        tuple(Span(at, one.span.text, one.span.target) for at, one in enumerate(words) if one.span),
        text=text,
    )
    moved = (one._replace(start=starts[one.start], end=starts[one.end]) for one in elements)
    return sentence, replace(
        layout,
        written=tuple(word.written for word in words),
        spaces=tuple(word.space for word in words),
        unknown=tuple(at for at, word in enumerate(words) if word.is_unknown),
        elements=tuple(moved),
    )
