"""Finds which languages a text has to be translated from, when its source is `auto`."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from motet_gateway.translation.options import DetectedLanguage, Translation, TranslationOptions
from motet_gateway.translation.routing import Directions
from motet_shared.cancellation import stop_if_cancelled
from motet_shared.documents import MixedLines
from motet_shared.errors import InputError
from motet_shared.languages import language, resolve_language
from motet_shared.languages.detection import detect_language, detect_line
from motet_shared.meaning.contracts import UNTRANSLATED, MeaningWarning
from motet_shared.text.markup.blocks import visible_text

_QUOTED_CHARACTERS = 40
_PASSAGE_CHARACTERS, _MOST_PASSAGES = 80, 100
_NO_MODEL = "are not translated: no model takes it"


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
    """Refuses a text that is mostly in a language that is not served, unless it is of a file."""
    return [_sources(directions, text, options) for text in texts]


def main_language(directions: Directions, texts: Iterable[str], target: str, name: str) -> str:
    """The language of most of a file, given its visible texts. It must be one that is served."""
    passages, votes = [*_passages(texts)], Counter[str]()
    for passage in passages[:: len(passages) // _MOST_PASSAGES + 1]:
        if found := detect_language(passage, directions.languages):
            votes[found.language] += len(passage.encode())  # a Chinese character counts as three
    code = max(votes, key=votes.__getitem__, default=resolve_language(target))
    _check_served(directions, code, resolve_language(target), name)
    return code


def unserved_lines(translations: Iterable[Translation]) -> list[MeaningWarning]:
    """The warnings about what stayed as it was because of its language."""
    warnings = (warning for each in translations for warning in each.warnings)
    return [each for each in warnings if each.message.endswith(_NO_MODEL)]


def _passages(texts: Iterable[str]) -> Iterator[str]:
    """Joins short lines, which say little about their language one by one."""
    passage = ""
    for line in (line for text in texts for line in text.split("\n")):
        if len(line) >= _PASSAGE_CHARACTERS:
            yield line
        elif len(passage := f"{passage}{line}\n") >= _PASSAGE_CHARACTERS:
            yield passage
            passage = ""
    yield passage


def _sources(directions: Directions, text: str, options: TranslationOptions) -> Sources:
    stop_if_cancelled()
    target, served = resolve_language(options.target), tuple(directions.languages)
    words, main = visible_text(text, options.markup), options.main_language
    [detected], lines = directions.detect([words], otherwise=main or target), words.split("\n")
    usual = detected.language
    if not main:
        _check_served(directions, usual, target, _quoted(lines[0]))
    elif lines[1:]:
        usual = main
    elif usual in served:
        usual = detect_line(words, MixedLines(served, main))
    mixed = MixedLines(served, usual)
    found = {line: detect_line(line, mixed) for line in lines} if lines[1:] else {words: usual}
    present = {usual, *found.values()}
    usable = {code for code in present if code == target or target in directions.targets(code)}
    if not main:
        usable.add(usual)  # and so refused, if no model takes it
    if usual in usable and (options.speech or present == {usual}):
        return Sources(detected, Passes((usual,)))
    left = {code: line for line, code in reversed(found.items()) if code not in usable}
    warnings = (
        MeaningWarning(UNTRANSLATED, f"lines in {_name(code)} {_NO_MODEL}", line, line)
        for code, line in left.items()
    )
    # Lines in the target language only change script, before any others join them.
    sources = sorted(usable or [target], key=lambda code: (code != target, code != usual, code))
    return Sources(detected, Passes(tuple(sources), mixed), tuple(warnings))


def _check_served(directions: Directions, code: str, target: str, subject: str) -> None:
    if (served := directions.languages) and code not in (*served, target):
        raise InputError(
            f"{subject} seems to be in {_name(code)}, which is not served:"
            f" send text in {', '.join(served)}, or name its language as `source`"
        )


def _name(code: str) -> str:
    name = language(code).name
    return f"the language {code}" if name == code else f"{name} ({code})"


def _quoted(line: str) -> str:
    return f"“{line[:_QUOTED_CHARACTERS]}{'…' * (len(line) > _QUOTED_CHARACTERS)}”"
