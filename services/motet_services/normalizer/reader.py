"""From a text to the sentences that decoders take."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from motet_services.normalizer.writer import Writer
from motet_shared.documents import Document, PrepareOptions, Setting
from motet_shared.languages.default import Language, Token
from motet_shared.sentence import MAX_SENTENCE_TOKENS, Sentence, Span
from motet_shared.symbols import placeholder
from motet_shared.text.characters import unify_characters
from motet_shared.text.patterns import LazyPattern
from motet_shared.text.sentences import is_layout, split_clauses, split_sentences
from motet_shared.text.spans import MASK, Finder, Found, find_spans, mask_spans

CLAUSE_TOKENS = 80
"""A longer sentence is translated in pieces, since a chart's time grows faster than its length."""

_BULLET = LazyPattern(r"(?:[-–*+•·]|#{1,6}|>{1,6}|\d{1,3}[.)])(?<=(?:^|[\r\n])[ \t]*\S{1,6})(?= )")
_LIST_ITEM = "item"


@dataclass(frozen=True)
class Reader:
    source: Language
    finders: Sequence[Finder]
    writer: Writer
    """Writes what has no words, and so needs no decoder."""

    def read(self, text: str, options: PrepareOptions) -> Document:
        finders = [_bullets, *self.finders] if options.split else self.finders
        found = find_spans(text, finders)
        masked = mask_spans(text, found)
        tokens = self.source.source_tokens(masked)
        masks = (position for position, (_, token) in enumerate(tokens) if token == MASK)
        spans = dict(zip(masks, found, strict=True))

        sentences, settings, pending = [], [], []
        for piece, continues in _pieces(tokens, spans, options.split):
            pending.append(self._gap(tokens, spans, piece.start))
            sentence = _sentence(tokens, spans, piece)
            spaces, written = zip(*tokens[piece.start : piece.stop], strict=True)
            if any(map(str.isalpha, "".join(written))):
                sentences.append(sentence)
                settings.append(Setting("".join(pending), written, spaces, continues))
                pending = []
            else:
                pending.append(self.writer.copy(sentence, Setting("", written, spaces)))
        pending.append(_trailing_space(masked) if tokens else text)
        return Document(tuple(sentences), tuple(settings), "".join(pending))

    def _gap(self, tokens: Sequence[Token], spans: dict[int, Found], position: int) -> str:
        """What goes before the piece at a position: layout as sent, or the target's own space."""
        space = tokens[position][0]
        if position == 0 or len(space) > 1 or is_layout(space) or _is_bullet(spans, position - 1):
            return space
        if self.writer.target.spaced:
            return " "
        previous = tokens[position - 1][1]
        return space if previous.isalnum() or previous == MASK else ""


def _trailing_space(text: str) -> str:
    visible = unify_characters(text)
    return visible[len(visible.rstrip()) :]


def _bullets(text: str) -> Iterator[Found]:
    for match in _BULLET.compiled.finditer(text):
        yield Found(match.start(), match.end(), _LIST_ITEM, match[0])


def _is_bullet(spans: dict[int, Found], position: int) -> bool:
    return position in spans and spans[position].kind == _LIST_ITEM


def _pieces(
    tokens: Sequence[Token], spans: dict[int, Found], split: bool
) -> Iterator[tuple[range, bool]]:
    """The positions of each piece, and whether it continues a sentence."""
    limit = CLAUSE_TOKENS if split else MAX_SENTENCE_TOKENS
    for sentence in split_sentences(tokens) if split else [range(len(tokens))]:
        if _is_bullet(spans, sentence.start):
            yield sentence[:1], False
            sentence = sentence[1:]
        if sentence:
            for piece in split_clauses(tokens, sentence, limit):
                yield piece, piece.start > sentence.start


def _sentence(tokens: Sequence[Token], spans: dict[int, Found], piece: range) -> Sentence:
    return Sentence(
        tuple(
            placeholder(spans[at].kind) if at in spans else tokens[at][1].lower() for at in piece
        ),
        tuple(
            Span(at - piece.start, spans[at].text, spans[at].target) for at in piece if at in spans
        ),
    )
