"""Joins the captions of one sentence for translation, and shares the result out among them."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from motet_gateway.documents.document import Edit
from motet_gateway.documents.inline import Code, InlineText, Piece, Role, role_of
from motet_gateway.documents.subtitles.captions import Caption
from motet_gateway.documents.subtitles.cutting import cut
from motet_gateway.documents.text import columns, space_between
from motet_shared.text.punctuation import CLAUSE_ENDS

_MOST_CAPTIONS = 8
_LONGEST_PAUSE = 2.0
_LONGEST_OVERLAP = 0.25
_FEWEST_WORDS = 3

_ELLIPSES = ("...", "…")
_ELLIPSIS_BEFORE, _ELLIPSIS_AFTER = re.compile(r"^[.…]+ ?"), re.compile(r"[.…]{1,6}$")


class Sentence:
    def __init__(self, captions: Sequence[Caption]) -> None:
        self._captions = captions
        pieces = [*captions[0].words]
        for previous, caption in pairwise(captions):
            first, *rest = caption.words
            if previous.said.endswith(_ELLIPSES) and isinstance(pieces[-1], str):
                pieces[-1] = _ELLIPSIS_AFTER.sub("", pieces[-1])
            if caption.said.startswith(_ELLIPSES) and isinstance(first, str):
                first = _ELLIPSIS_BEFORE.sub("", first)
            pieces += space_between(previous.said, caption.said), first, *rest
        self.text = InlineText(pieces)

    def edits(self, translations: Iterator[str]) -> Iterator[Edit]:
        if not self.text.segments:
            return
        lone = (each for one in self._captions for each in one.words if role_of(each) is Role.ATOM)
        # A lone tag may set or end a style, so such tags keep their order.
        pieces: list[Piece] = [
            next(lone) if isinstance(each, Code) and each.role is Role.ATOM else each
            for each in self.text.translated(translations)
        ]
        parts = cut(pieces, [columns(each.said) for each in self._captions], reopen=True)
        shown, cue = parts[0], None
        for caption, part in zip(self._captions, parts, strict=True):
            # A cue that no words are left for goes on showing the last ones.
            yield caption.edit(part or (shown if caption.cue is not cue else []))
            shown, cue = part or shown, caption.cue


def join_sentences(captions: Sequence[Caption]) -> list[Sentence]:
    is_punctuated = _is_punctuated(captions)
    groups: list[list[Caption]] = []
    for caption in captions:
        group = groups[-1] if groups else []
        if 0 < len(group) < _MOST_CAPTIONS and _continues(group, caption, is_punctuated):
            group.append(caption)
        else:
            groups.append([caption])
    return [*map(Sentence, groups)]


def _is_punctuated(captions: Sequence[Caption]) -> bool:
    """Whether a missing full stop means anything. Most Chinese subtitles have only ? and !."""
    stops = sum(
        each.said.endswith((".", "。")) and not each.said.endswith("..") for each in captions
    )
    ends = sum(each.ends_sentence for each in captions)
    return stops >= len(captions) / 10 or ends >= len(captions) / 3


def _continues(group: Sequence[Caption], following: Caption, is_punctuated: bool) -> bool:
    last = group[-1]
    if not last.may_precede(following) or last.is_sung:
        return False
    trails_off = last.said.endswith(_ELLIPSES)
    starts_small = following.said[0].islower()
    if trails_off and not (starts_small or following.said.startswith(_ELLIPSES)):
        return False
    if last.ends_sentence and not trails_off:
        return False
    if last.cue is following.cue:
        return not last.lines[-1].ending  # a forced break, since wrapped lines are one caption
    if not _is_same_speech(group, following):
        return False
    if trails_off or last.said[-1] in CLAUSE_ENDS or (starts_small and group[0].said[0].isupper()):
        return True
    # Before a capital, a few words without a mark are more often a title or a greeting.
    is_short = following.said[0].isupper() and len(last.said.split()) < _FEWEST_WORDS
    return is_punctuated and not is_short and (following.said.isupper() or not last.said.isupper())


def _is_same_speech(group: Sequence[Caption], following: Caption) -> bool:
    """Whether the next cue takes over from the last. Rolling captions repeat a line instead."""
    cue, next_cue = group[-1].cue, following.cue
    return (
        -_LONGEST_OVERLAP <= next_cue.start - cue.end <= _LONGEST_PAUSE
        and cue.speaker == next_cue.speaker
        and not following.said.startswith(group[-1].said)
        and not group[-1].said.endswith(following.said)
        and not any(each.has_lone_tag for each in (*group, following))
    )
