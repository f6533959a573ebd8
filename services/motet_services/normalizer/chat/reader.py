"""Applies a language's chat rules to a model's input."""

from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise

from motet_services.normalizer.chat.chinese import ChineseChat
from motet_services.normalizer.chat.english import EnglishChat
from motet_services.normalizer.chat.rules import ChatRules
from motet_services.normalizer.chat.typos import TypoCorrector
from motet_services.normalizer.unknown import UnknownWordHandler
from motet_shared.languages.base import Language, Token
from motet_shared.text.markup.blocks import TextBlock
from motet_shared.text.protected import VERBATIM
from motet_shared.text.spans import Finder, TextSpan, find_spans, replace_spans

_RULES: dict[str, type[ChatRules]] = {"en": EnglishChat, "zh": ChineseChat}
_COMMON_RANK = 20
"""A corpus whose sentences have final marks has the full stop among so many commonest tokens."""


class ChatReader:
    def __init__(self, source: Language, unknown: UnknownWordHandler | None) -> None:
        """Without `unknown`, as in an imported model, no typo is corrected and no mark supplied."""
        self._rules = _RULES.get(source.code, ChatRules)()
        self._finders: list[Finder] = [self._rules.respellings]
        ranks = unknown.ranks if unknown else {}
        self._expects_marks = ranks.get(source.marks.get(".", "."), _COMMON_RANK) < _COMMON_RANK
        if unknown and source.code == "en":
            self._finders.append(TypoCorrector(ranks, unknown.is_translatable))

    def respell(self, block: TextBlock, protected: Sequence[Finder]) -> TextBlock:
        """The block in standard spelling, apart from links, codes and what `protected` finds."""
        edits = [edit for finder in self._finders for edit in finder(block.text)]
        if not edits:
            return block
        # A code that is a chat word from end to end, such as gr8, is no code.
        extents = {edit[:2] for edit in edits}
        kept = find_spans(block.text, protected)
        kept += (span for span in find_spans(block.text, VERBATIM) if span[:2] not in extents)
        edits = [*_disjoint(edits, kept)]
        moved = _offset_map(edits, len(block.text))
        return TextBlock(
            replace_spans(block.text, edits, lambda edit: edit.text),
            atoms=[one._replace(start=moved(one.start), end=moved(one.end)) for one in block.atoms],
            elements=[
                one._replace(start=moved(one.start), end=moved(one.end)) for one in block.elements
            ],
        )

    def clauses(self, tokens: Sequence[Token], sentence: range) -> list[range]:
        """Cuts a sentence where spaces stand for commas."""
        starts = self._rules.clause_starts(tokens[sentence.start : sentence.stop])
        return [sentence[start:end] for start, end in pairwise([0, *starts, len(sentence)])]

    def final_mark(self, words: Sequence[str]) -> str | None:
        return self._rules.final_mark(words) if self._expects_marks else None


def _disjoint(edits: Sequence[TextSpan], kept: Sequence[TextSpan]) -> Iterator[TextSpan]:
    """The edits from left to right. Of two that overlap, the one listed first stays."""
    taken = {at for span in kept for at in range(span.start, span.end)}
    chosen = []
    for edit in edits:
        if taken.isdisjoint(extent := range(edit.start, edit.end)):
            taken.update(extent)
            chosen.append(edit)
    return iter(sorted(chosen))


def _offset_map(edits: Sequence[TextSpan], length: int) -> Callable[[int], int]:
    """Maps an offset in a text to the offset in the edited text."""
    offsets: list[int] = []
    shift = 0
    for start, end, _, text, *_ in edits:
        offsets += range(len(offsets) + shift, start + shift)
        offsets += (start + shift + min(at, len(text)) for at in range(end - start))
        shift += len(text) - (end - start)
    offsets += range(len(offsets) + shift, length + shift + 1)
    return offsets.__getitem__
