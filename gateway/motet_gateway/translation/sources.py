"""Finds which languages a text has to be translated from, when its source is `auto`."""

from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from motet_gateway.translation.options import DetectedLanguage, Translation, TranslationOptions
from motet_gateway.translation.routing import Directions
from motet_shared.documents import MixedLines
from motet_shared.errors import InputError
from motet_shared.languages import language, resolve_language
from motet_shared.languages.detection import detect_line
from motet_shared.meaning.contracts import UNTRANSLATED, MeaningWarning
from motet_shared.text.markup.blocks import visible_text

_QUOTED_CHARACTERS = 40


class Passes(NamedTuple):
    """The languages to translate from, in turn. With `mixed`, each pass takes only its lines."""

    sources: tuple[str, ...]
    mixed: MixedLines | None = None


class Sources(NamedTuple):
    detected: DetectedLanguage
    passes: Passes
    warnings: tuple[MeaningWarning, ...] = ()

    def noted_in(self, translation: Translation) -> Translation:
        warnings = self.warnings + translation.warnings
        return replace(translation, detected=self.detected, warnings=warnings)


def find_sources(
    directions: Directions, texts: Sequence[str], options: TranslationOptions
) -> list[Sources]:
    """Refuses a text that is mostly in a language that is not served."""
    return [_sources(directions, text, options) for text in texts]


def _sources(directions: Directions, text: str, options: TranslationOptions) -> Sources:
    target, served = resolve_language(options.target), tuple(directions.languages)
    words = visible_text(text, options.markup)
    [detected], lines = directions.detect([words], otherwise=target), words.split("\n")
    if served and detected.language not in (*served, target):
        raise InputError(
            f"{_quoted(lines[0])} seems to be in {_name(detected.language)}, which is not served:"
            f" send text in {', '.join(served)}, or name its language as `source`"
        )
    mixed = MixedLines(served, detected.language)
    found = {line: detect_line(line, mixed) for line in lines} if lines[1:] else {}
    if options.speech or {*found.values()} <= {detected.language}:
        return Sources(detected, Passes((detected.language,)))
    # Lines in the target language only change script, before any others join them.
    present = dict.fromkeys((detected.language, *sorted({*found.values()})))
    usable = [code for code in present if code == target or target in directions.targets(code)]
    left = {code: line for line, code in reversed(found.items()) if code not in usable}
    warnings = (
        MeaningWarning(
            UNTRANSLATED,
            f"lines in {_name(code)} are not translated: no model takes it",
            line,
            line,
        )
        for code, line in left.items()
    )
    sources = sorted(dict.fromkeys((detected.language, *usable)), key=lambda code: code != target)
    return Sources(detected, Passes(tuple(sources), mixed), tuple(warnings))


def _name(code: str) -> str:
    name = language(code).name
    return f"the language {code}" if name == code else f"{name} ({code})"


def _quoted(line: str) -> str:
    return f"“{line[:_QUOTED_CHARACTERS]}{'…' * (len(line) > _QUOTED_CHARACTERS)}”"
