"""Exact matches: the same text in any case, spacing or script, and with any spans in its places."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from motet_gateway.memories.index import MemoryIndex
from motet_gateway.memories.pairs import Pair, PairAnalyser, exact_keys, fold, shape_of
from motet_shared.languages.base import Language
from motet_shared.text.parallel import span_order
from motet_shared.text.spans import TextSpan, mask_spans

_MOST_TRIED = 8
_COUNTS = frozenset(("number", "one"))


class Value(NamedTuple):
    """A span of the text to translate."""

    kind: str
    text: str
    """Its wording in the target language."""


class ExactMatch(NamedTuple):
    pair: Pair
    pieces: list[str | int]
    """The translation: texts, and the index of each value that takes another's place."""


def match_text(index: MemoryIndex, analyser: PairAnalyser, text: str) -> tuple[Pair, str] | None:
    """The pair that answers a whole text, and the translation."""
    folded = fold(analyser.source, text)
    literal = index.find(analyser.pair_id(folded))
    if literal and literal.is_markup:
        literal = None
    if literal and literal.source == text:
        return literal, literal.target
    spans = analyser.source_spans(text)
    if literal and not _differ_in_case(spans, analyser.source_spans(literal.source)):
        return literal, literal.target
    masked = fold(analyser.source, mask_spans(text, spans)) if spans else folded
    if not (match := match_masked(index, analyser, masked, [Value(s.kind, s.text) for s in spans])):
        return None
    pieces = [each if isinstance(each, str) else spans[each].text for each in match.pieces]
    if match.pair.target[0].isupper() and not pieces[0] and spans[int(match.pieces[1])].value:
        pieces[1] = pieces[1][0].upper() + pieces[1][1:]  # a value can be in words
    return match.pair, "".join(pieces)


def match_masked(
    index: MemoryIndex, analyser: PairAnalyser, folded: str, values: Sequence[Value]
) -> ExactMatch | None:
    """The match for a folded text that has a MASK for each value."""
    shape = shape_of(folded)
    keys = dict.fromkeys(exact_keys(shape, (each.text for each in values)))
    candidates = chain.from_iterable(islice(index.with_key(key), _MOST_TRIED) for key in keys)
    literal = [] if values else filter(None, [index.find(analyser.pair_id(folded))])
    for pair in chain(literal, candidates):
        if match := match_pair(analyser, pair, folded, values):
            return match
    return None


def match_pair(
    analyser: PairAnalyser, pair: Pair, folded: str, values: Sequence[Value]
) -> ExactMatch | None:
    spans = analyser.source_spans(pair.source)
    own, shape = fold(analyser.source, mask_spans(pair.source, spans)), shape_of(folded)
    is_alike = shape_of(own) == shape and len(spans) == len(values) and not pair.is_markup
    if not (is_alike and (pieces := _filled(analyser, pair, spans, values))):
        return None
    if own != folded:
        pieces[-1] = _with_stop(analyser.target, str(pieces[-1]), folded != shape)
    return ExactMatch(pair, pieces)


def _with_stop(target: Language, ending: str, is_wanted: bool) -> str:
    """A translation's last piece, with or without a full stop."""
    stop = target.marks.get(".", ".")
    if is_wanted:
        return ending + stop if not ending or ending[-1].isalnum() else ending
    return ending if ending.endswith(2 * stop) else ending.removesuffix(stop)


def _differ_in_case(spans: Sequence[TextSpan], others: Sequence[TextSpan]) -> bool:
    """Whether two texts have a link or a code that is the same but for its case."""
    own, other = (
        {each.text for each in side if each.kind in ("link", "code", "field")}
        for side in (spans, others)
    )
    return not {*map(str.lower, own - other)}.isdisjoint(map(str.lower, other - own))


def _filled(
    analyser: PairAnalyser, pair: Pair, spans: list[TextSpan], values: Sequence[Value]
) -> list[str | int] | None:
    """The pair's translation with the new values, unless anything of an old one could stay."""
    changed = {at for at, span in enumerate(spans) if span.text != values[at].text}
    if not all(_can_replace(spans[at], values[at], analyser.target.spaced) for at in changed):
        return None
    slots = sorted(_slots(analyser, pair.target, spans)) if changed else []
    pieces: list[str | int] = []
    done = 0
    for start, end, at in slots:
        if at in changed and start >= done:
            pieces += pair.target[done:start], at
            done = end
    pieces.append(pair.target[done:])
    # Of two equal spans, nothing tells which went where.
    is_clear = len({(a.text, b.text) for a, b in zip(spans, values, strict=True)}) == len(
        {span.text for span in spans}
    )
    rest = "\n".join(each for each in pieces if isinstance(each, str))
    is_stale = any(find_wording(spans[at].text).search(rest) for at in changed)
    return pieces if changed <= {*pieces} and is_clear and not is_stale else None


def _can_replace(old: TextSpan, new: Value, inflects: bool) -> bool:
    """A count of one and any other count need different words around them, if words inflect."""
    return old.kind == new.kind or (not inflects and {old.kind, new.kind} == _COUNTS)


def _slots(
    analyser: PairAnalyser, target: str, spans: list[TextSpan]
) -> Iterator[tuple[int, int, int]]:
    """The start and end of each span's counterpart in a translation, and the span's index."""
    shared, counterparts = analyser.shared_spans.among(spans, target)
    numbers = {span.start: at for at, span in enumerate(spans)}
    for each, at in zip(counterparts, span_order(shared, counterparts), strict=True):
        yield each.start, each.end, numbers[shared[at].start]
    for at, span in enumerate(spans):
        if span.target:  # a person, whom a rule translated
            yield from ((*found.span(), at) for found in find_wording(span.text).finditer(target))


def find_wording(text: str) -> re.Pattern[str]:
    """Finds a text as whole words, with any spacing and with or without full stops."""
    pattern = r"\.?\s*".join(re.escape(word.rstrip(".") or word) for word in text.split())
    before = r"(?<![A-Za-z\d])(?<!\d[.,:])" if text[:1].isascii() else ""
    after = r"(?![A-Za-z\d]|[.,:]\d)" if text[-1:].isascii() else ""
    return re.compile(before + pattern + after, re.IGNORECASE)
