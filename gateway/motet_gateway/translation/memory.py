"""A memory's part in a request: the texts that it translates whole, and how a reply says so."""

import html
from collections.abc import Callable, Sequence
from typing import TypeVar

from motet_gateway.memories.exact import match_text
from motet_gateway.memories.index import MemoryIndex
from motet_gateway.memories.library import OpenMemory
from motet_gateway.memories.match import NO_MATCH, MemoryMatch
from motet_gateway.memories.pairs import PairAnalyser, analyser, fold
from motet_gateway.translation.options import TranslationOptions
from motet_shared.cancellation import stop_if_cancelled
from motet_shared.documents import FinishedText
from motet_shared.languages import resolve_script
from motet_shared.serving.threads import in_thread
from motet_shared.text.conversion import convert_script
from motet_shared.text.glossary import Glossary, indexed_glossary
from motet_shared.text.markup.entities import unescape

Result = TypeVar("Result")

_MOST_CHARACTERS_INLINE = 500
"""More text is matched on a thread, so that the event loop goes on."""


async def remembered_texts(
    memory: OpenMemory, direction: str, texts: Sequence[str], options: TranslationOptions
) -> dict[int, tuple[FinishedText, MemoryMatch]]:
    """The texts that a pair answers whole, by their place."""
    if not (index := await memory.index(direction)):
        return {}
    terms = tuple(options.glossary.items())

    def match() -> dict[int, tuple[FinishedText, MemoryMatch]]:
        sides = analyser(direction)
        glossary = indexed_glossary(terms, sides.source, sides.target) if terms else None
        found = (_remembered(index, sides, text, options, glossary) for text in texts)
        return {at: each for at, each in enumerate(found) if each}

    return await without_blocking(match, sum(map(len, [*texts, *options.glossary])))


def joined_matches(matches: Sequence[MemoryMatch]) -> MemoryMatch:
    """A text's match, from those of its sentences or of the legs of its route."""
    kinds = {each.match for each in matches}
    if kinds <= {"none"}:
        return NO_MATCH
    pairs = tuple(dict.fromkeys(pair for each in matches for pair in each.pairs))
    return MemoryMatch("exact" if kinds == {"exact"} else "near", pairs)


async def without_blocking(work: Callable[[], Result], characters: int) -> Result:
    return work() if characters <= _MOST_CHARACTERS_INLINE else await in_thread(work)


def _remembered(
    index: MemoryIndex,
    sides: PairAnalyser,
    text: str,
    options: TranslationOptions,
    glossary: Glossary | None,
) -> tuple[FinishedText, MemoryMatch] | None:
    stop_if_cancelled()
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
    elif found := match_text(index, sides, unescape(source) if is_markup else source):
        pair, translation = found
        translation = html.escape(translation, quote=False) if is_markup else translation
    else:
        return None
    if glossary and not all(term.text in translation for term in glossary(source)):
        return None
    # Converting what is in traditional script already could undo the user's choice of forms.
    is_traditional = sides.target.to_script(translation, "Hans") != translation
    if is_traditional != (resolve_script(options.target) == "Hant"):
        translation = convert_script(translation, options.target, options.markup)
    before, _, after = text.partition(source)
    return FinishedText(before + translation + after), MemoryMatch("exact", (pair.id,))
