"""A memory's part in a request: the texts that it translates whole, and how a reply says so."""

import asyncio
import html
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import TypeVar

from motet_gateway.memories.exact import match_text
from motet_gateway.memories.index import MemoryIndex
from motet_gateway.memories.library import OpenMemory
from motet_gateway.memories.match import NO_MATCH, MemoryMatch
from motet_gateway.memories.pairs import PairAnalyser, analyser, fold
from motet_gateway.translation.options import TranslationOptions
from motet_shared.documents import FinishedText
from motet_shared.languages import resolve_script
from motet_shared.text.conversion import convert_script
from motet_shared.text.glossary import Glossary

Result = TypeVar("Result")

_glossary = lru_cache(maxsize=16)(Glossary)

_MOST_CHARACTERS_INLINE = 500
"""More text is matched on a thread, so that the event loop goes on."""


async def remembered_texts(
    memory: OpenMemory, direction: str, texts: Sequence[str], options: TranslationOptions
) -> dict[int, tuple[FinishedText, MemoryMatch]]:
    """The texts that a pair answers whole, by their place."""
    if not (index := await memory.index(direction)):
        return {}

    def match() -> dict[int, tuple[FinishedText, MemoryMatch]]:
        found = (_remembered(index, analyser(direction), text, options) for text in texts)
        return {at: each for at, each in enumerate(found) if each}

    return await without_blocking(match, sum(map(len, texts)))


def joined_matches(matches: Sequence[MemoryMatch]) -> MemoryMatch:
    """A text's match, from those of its sentences or of the legs of its route."""
    kinds = {each.match for each in matches}
    if kinds <= {"none"}:
        return NO_MATCH
    pairs = tuple(dict.fromkeys(pair for each in matches for pair in each.pairs))
    return MemoryMatch("exact" if kinds == {"exact"} else "near", pairs)


async def without_blocking(work: Callable[[], Result], characters: int) -> Result:
    return work() if characters <= _MOST_CHARACTERS_INLINE else await asyncio.to_thread(work)


def _remembered(
    index: MemoryIndex, sides: PairAnalyser, text: str, options: TranslationOptions
) -> tuple[FinishedText, MemoryMatch] | None:
    source, is_markup = text.strip(), options.markup.format != "text"
    if not source:
        return None
    if (
        is_markup
        and (pair := index.find(sides.pair_id(fold(sides.source, source))))
        and (pair.is_markup and pair.source == source)
    ):
        translation = pair.target
    elif is_markup and "<" in source:
        return None  # its sentences may still match
    elif found := match_text(index, sides, html.unescape(source) if is_markup else source):
        pair, translation = found
        translation = html.escape(translation, quote=False) if is_markup else translation
    else:
        return None
    if options.glossary:
        terms = _glossary(tuple(options.glossary.items()), sides.source, sides.target)
        if not all(term.text in translation for term in terms(source)):
            return None
    # Converting what is in traditional script already could undo the user's choice of forms.
    is_traditional = sides.target.to_script(translation, "Hans") != translation
    if is_traditional != (resolve_script(options.target) == "Hant"):
        translation = convert_script(translation, options.target, options.markup)
    before, _, after = text.partition(source)
    return FinishedText(before + translation + after), MemoryMatch("exact", (pair.id,))
