"""Turns a text into tokenised sentences for the decoders."""

from collections.abc import Iterator, Sequence
from functools import partial

from msgspec.structs import replace

from motet_models.parts import NumberMode
from motet_services.normalizer.chat.reader import ChatReader
from motet_services.normalizer.chat.typos import is_english_word
from motet_services.normalizer.elements import align_to_tokens, split_by_segment, touches_emphasis
from motet_services.normalizer.insets import DocumentBuilder, Piece
from motet_services.normalizer.names import NameFinder
from motet_services.normalizer.pairs import MAY_HAVE_PAIRS, Enclosed, PairReader, Passage
from motet_services.normalizer.postprocessor import Postprocessor
from motet_services.normalizer.quote_context import QUOTATION_MARKS, QuoteContexts
from motet_services.normalizer.segments import (
    BULLETS,
    CLAUSE_TOKENS,
    ITEM_LETTERS,
    Segment,
    space_before,
    split_segments,
)
from motet_services.normalizer.sentences import build_sentence, is_aside
from motet_services.normalizer.unknown import Groups, UnknownWordHandler, Word
from motet_services.normalizer.values import ValueOptions
from motet_shared.cancellation import stop_if_cancelled
from motet_shared.documents import Document, Format, PrepareOptions, SentenceLayout
from motet_shared.languages.base import Language
from motet_shared.languages.detection import detect_line
from motet_shared.languages.pinyin import is_pinyin
from motet_shared.sentence import MAX_SENTENCE_TOKENS
from motet_shared.symbols import is_placeholder
from motet_shared.text.characters import unify_characters
from motet_shared.text.glossary import Glossary, indexed_glossary
from motet_shared.text.markup.blocks import TextBlock, text_blocks, tokenise
from motet_shared.text.markup.entities import escape
from motet_shared.text.markup.lines import with_lines_kept
from motet_shared.text.markup.tokens import InnerText, MarkupToken
from motet_shared.text.people import Person
from motet_shared.text.protected import no_spans, span_finders
from motet_shared.text.spans import MASK, Finder, TextSpan, find_spans, mask_spans

_LEADING_ON = dict(zip(",，:：", ",,::", strict=True))
_LONGEST_WORD = 200
_PARENTHESES = "()（）"
_COMMON_RANK = 1000
"""A mark that is rarer in a corpus gets aligned to words, and so translated as one."""


class Preprocessor:
    def __init__(
        self,
        source: Language,
        target: Language,
        unknown: UnknownWordHandler | None,
        names: NameFinder | None = None,
        numbers: NumberMode = "spans",
    ) -> None:
        self.source, self.target, self.unknown, self._names = source, target, unknown, names
        self._values = ValueOptions(source, target) if numbers == "options" else None
        forced = self._values.too_long if self._values else no_spans
        self.finders = span_finders(source, target, values=None if numbers == "spans" else forced)
        self.chat = ChatReader(source, unknown)
        self.postprocessor = Postprocessor(source, target)
        """Translates a sentence with no words, such as a lone date, without a decoder."""
        ranks = unknown.ranks if unknown else {}
        marks = (*_PARENTHESES, *QUOTATION_MARKS)
        learnt = {one for one in marks if ranks.get(one, _COMMON_RANK) < _COMMON_RANK}
        self._learnt_marks = learnt.intersection(_PARENTHESES)
        self._contexts = QuoteContexts(source, target, learnt)

    def preprocess(self, texts: Sequence[str], options: PrepareOptions) -> list[Document]:
        terms = options.glossary
        glossary = indexed_glossary(terms, self.source, self.target) if terms else None
        return [self._read(text, options, glossary) for text in texts]

    def _read(self, text: str, options: PrepareOptions, glossary: Glossary | None) -> Document:
        builder = DocumentBuilder(text)
        if not options.split:
            return builder.build(self._read_block(TextBlock(text), options, glossary, builder))
        tokens = tokenise(text, options.markup)
        return builder.build(self._read_text(tokens, options, glossary, builder))

    def _read_text(
        self,
        tokens: Sequence[MarkupToken],
        options: PrepareOptions,
        glossary: Glossary | None,
        builder: DocumentBuilder,
        continues: bool = False,
    ) -> Iterator[Piece]:
        def key_of(inner: InnerText) -> str:
            own = replace(options, markup=inner.markup)
            pieces = self._read_text(inner.tokens, own, glossary, builder, inner.continues)
            source = "".join(token.raw for token in inner.tokens)
            return builder.add_inset(pieces, source, inner.delimiter)

        if mixed := options.mixed:
            tokens = with_lines_kept(
                tokens, options.markup, lambda line: detect_line(line, mixed) == self.source.code
            )
        for part in text_blocks(tokens, options.markup, key_of):
            if isinstance(part, str):
                yield part
            else:
                yield from self._read_block(part, options, glossary, builder, continues)
                continues = False

    def _read_block(
        self,
        block: TextBlock,
        options: PrepareOptions,
        glossary: Glossary | None,
        builder: DocumentBuilder,
        continues: bool = False,
    ) -> Iterator[Piece]:
        own_finders = _own_finders(block, options, glossary)
        if options.split and (respelt := self.chat.respell(block, own_finders)) is not block:
            block, own_finders = respelt, _own_finders(respelt, options, glossary)
        found = self._find_spans(block, own_finders, options)
        masked = mask_spans(block.text, found)
        tokens = self.source.source_tokens(masked)
        masks = (position for position, (_, token) in enumerate(tokens) if token == MASK)
        elements = align_to_tokens(self.source, block, found, tokens) if tokens else []
        passage = Passage(tokens, dict(zip(masks, found, strict=True)), elements)
        if len(masked) > _LONGEST_WORD:
            passage = _with_long_words_as_spans(passage, options.markup.format)
        if options.split and MAY_HAVE_PAIRS.search(block.text):
            passage = self._without_pairs(passage, options, builder)
        yield from self._read_passage(passage, options, continues)
        yield escape(_trailing_space(masked) if tokens else block.text, options.markup.format)

    def _without_pairs(
        self, passage: Passage, options: PrepareOptions, builder: DocumentBuilder
    ) -> Passage:
        def read(enclosed: Enclosed) -> Iterator[Piece]:
            inner = self._without_pairs(enclosed.passage, options, builder)
            yield enclosed.opening
            yield from self._read_passage(inner, options, enclosed.continues, enclosed)
            yield enclosed.closing

        def span_of(enclosed: Enclosed) -> TextSpan:
            key = builder.add_inset(read(enclosed), enclosed.source)
            return TextSpan(0, 0, "", key, self._contexts.phrase if enclosed.is_quoted else ())

        return PairReader(self.source, self.target, passage).read(span_of, self._learnt_marks)

    def _read_passage(
        self,
        passage: Passage,
        options: PrepareOptions,
        continues: bool,
        enclosed: Enclosed | None = None,
    ) -> Iterator[Piece]:
        tokens, spans, elements, _ = passage
        segments = [*split_segments(passage, self.chat, options, continues)]
        by_segment = split_by_segment(elements, [segment.positions for segment in segments])
        format, ending, follows_emphasis = options.markup.format, None, False
        for segment, marked in zip(segments, by_segment, strict=True):
            stop_if_cancelled()
            start = segment.positions.start
            is_kept = follows_emphasis or (bool(marked) and touches_emphasis(marked, 0))
            yield escape(space_before(passage, start, self.target, is_kept), format)
            follows_emphasis = bool(marked) and touches_emphasis(marked, len(segment.positions))
            words = [[Word(*tokens[at], spans.get(at))] for at in segment.positions]
            continues = not segment.is_first_of_sentence and ending != "?"
            mark, ending = self._missing_mark(segment, words, options, enclosed is not None)
            words, groups = self._replace_unknown(words, options)
            context = self._contexts.of(passage, segment, bool(enclosed and enclosed.is_quoted))
            if context and not (options.punctuate and _takes_context(groups)):
                context = None
            if context and context.colon:
                mark, ending = context.colon, context.ending
            if mark:
                length = len(words) - (words[-1][-1].written in _LEADING_ON)
                words, groups = ([*each[:length], [Word("", mark)]] for each in (words, groups))
            layout = SentenceLayout("", (), (), continues, format=format, ending=ending)
            if context:
                before, after = ([[Word("", one)] for one in side] for side in context[:2])
                words = [*([] for _ in before), *words, *([] for _ in after)]  # nobody typed them
                groups, shift = [*before, *groups, *after], len(before)
                marked = [
                    one._replace(start=one.start + shift, end=one.end + shift) for one in marked
                ]
                layout = replace(layout, has_context=True)
            sentence, layout = build_sentence(words, groups, marked, layout, options.drop_unknown)
            if self._values:
                sentence = replace(sentence, options=self._values.find(sentence, layout))
            may_be_known = sentence.unknown and self.unknown and self.unknown.reads_sounds
            if may_be_known or any(_has_letters(token) for token in sentence.tokens):
                yield sentence, layout
            else:
                yield self.postprocessor.copy(sentence, layout, options.script)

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

    def _missing_mark(
        self,
        segment: Segment,
        words: Sequence[Sequence[Word]],
        options: PrepareOptions,
        is_phrase: bool,
    ) -> tuple[str, str | None]:
        """The final mark to decode a segment with, and the one to show in its translation."""
        if not (options.split and options.punctuate and segment.is_last_of_clause):
            return "", None
        own = [word for (word,) in words if not is_aside(word)] or words[0]
        written, last = [word.written for word in own], own[-1]
        is_open = last.written[-1].isalnum() or (last.span and last.span.text[-1].isalnum())
        is_worded = any(word != MASK and _has_letters(word) for word in written)
        leads_on = _LEADING_ON.get(words[-1][0].written)
        if leads_on and is_worded and segment.is_before_wall:
            # A corpus has whole sentences, so one that ends in a comma gets words added to it.
            mark = self.chat.final_mark(written[:-1])
            ending = "," if self.target.spaced else leads_on
            return mark or "", ending
        quoted = self._contexts.phrase
        has_quote = quoted and any(one.span and one.span.target == quoted for one in own)
        if last.written in ".。" and has_quote:
            return "", "."  # to the language model, a closing quote can end a sentence without one
        if is_phrase and segment.is_last_of_sentence:
            return "", "" if is_open else None
        has_room = len(words) < CLAUSE_TOKENS
        mark = self.chat.final_mark(written) if is_open and is_worded and has_room else None
        if mark in ("?", "？"):
            return mark, "?"
        return mark or "", "," if not segment.is_last_of_sentence else mark and ""

    def _replace_unknown(self, words: Groups, options: PrepareOptions) -> tuple[Groups, Groups]:
        """The words, with those of a name together, and the replacements of each.

        None is made if that would leave too many tokens, or none.
        """
        if not self.unknown:
            return words, words
        if self._names and not options.drop_unknown:
            typed, resolved = self._names.resolve([word for (word,) in words])
        else:
            typed = words
            resolved = [self.unknown.resolve(word, options.drop_unknown) for (word,) in words]
        if self._values:
            resolve = partial(self.unknown.resolve, drop=options.drop_unknown)
            resolved = self._values.set_apart(typed, resolved, resolve)
        fits = 0 < sum(map(len, resolved)) <= MAX_SENTENCE_TOKENS
        return (typed, resolved) if fits else (words, words)


def _own_finders(
    block: TextBlock, options: PrepareOptions, glossary: Glossary | None
) -> list[Finder]:
    """The finders of a request's markup and glossary, which come before the language's."""
    finders: list[Finder] = [lambda _: block.atoms] if block.atoms else []
    if options.split:
        finders += BULLETS, ITEM_LETTERS
    return [*finders, glossary] if glossary else finders


def _with_long_words_as_spans(passage: Passage, format: Format) -> Passage:
    """They are copied. Later stages compare and cache words, and count on them being short."""
    tokens, spans = [*passage.tokens], {**passage.spans}
    for at, (space, word) in enumerate(tokens):
        if len(word) > _LONGEST_WORD:
            tokens[at], spans[at] = (space, MASK), TextSpan(0, 0, "code", escape(word, format))
    return passage._replace(tokens=tokens, spans=spans)


def _takes_context(groups: Sequence[Sequence[Word]]) -> bool:
    words = [word for group in groups for word in group]
    is_worded = any(not word.span and _has_letters(word.written) for word in words)
    return is_worded and len(words) < CLAUSE_TOKENS and not is_aside(words[0])


def _has_letters(token: str) -> bool:
    return not is_placeholder(token) and any(map(str.isalpha, token))


def _trailing_space(text: str) -> str:
    visible = unify_characters(text)
    return visible[len(visible.rstrip()) :]
