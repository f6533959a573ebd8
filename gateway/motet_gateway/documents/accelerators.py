"""The letter that chooses a menu's item, as in `&Open`, `_Open` and `打开(&O)`."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from motet_gateway.documents.inline import InlineText, Piece, Role, merged, role_of, visible
from motet_shared.languages.catalogue import UNSPACED_SCRIPTS, script_class
from motet_shared.languages.word_lists import common_words
from motet_shared.text.patterns import LazyPattern

_LONGEST_LABEL = 100
_MARKER = r"(?P<marker>&&?|_)"
_APPENDED = re.compile(rf" ?[(（]{_MARKER}(?P<letter>[A-Za-z0-9])[)）]")
_END_OF_WORD = r"(?=[.…:,?!]*(?:\s|\Z))"
_IN_WORD = re.compile(
    rf"(?<!\S)(?P<head>(?:[^\W\d_]|['\-])*){_MARKER}"
    rf"(?P<tail>(?P<letter>[^\W_])(?:[^\W_]|['\-])*){_END_OF_WORD}"
)
_WORD = re.compile(rf"\{{[^{{}}]*\}}|(?<!\S)(?P<word>(?:[^\W_]|['\-])+){_END_OF_WORD}")
_ELLIPSIS = re.compile(r"(?:\.\.\.|(?<!…)…++)\Z")
_FINAL_MARKS = " \n.。…:：?？!！"
_APPENDS = LazyPattern(script_class((*UNSPACED_SCRIPTS, "Hangul")))


class Accelerator(NamedTuple):
    marker: str
    letter: str

    def added_to(self, pieces: list[Piece]) -> list[Piece]:
        """It keeps its letter, so that no two items of a menu come to share one."""
        is_unspaced = bool(_APPENDS.compiled.search(visible(pieces)))
        if not is_unspaced and (places := [*self._places(pieces)]):
            _, at, offset = min(places)
            text = self.marker
        else:
            at, offset = _end_of_label(pieces)
            text = f"{' ' * (not is_unspaced)}({self.marker}{self.letter.upper()})"
        own = visible(pieces[at : at + 1])
        parts = [own[:offset], text, own[offset:]] if own else [*pieces[at : at + 1], text]
        return merged([*pieces[:at], *parts, *pieces[at + 1 :]])

    def _places(self, pieces: Sequence[Piece]) -> Iterator[tuple[bool, int, int]]:
        """Whether each place of the letter is inside a word, with its piece and its offset."""
        for at, piece in enumerate(pieces):
            for word in _WORD.finditer(visible([piece])):
                if found := re.search(self.letter, word["word"] or "", re.IGNORECASE):
                    yield found.start() > 0, at, word.start() + found.start()


class Label(InlineText):
    """It is translated without its accelerator and a menu's `...`, and then gets them back."""

    def __init__(self, pieces: Sequence[Piece]) -> None:
        pieces, self._accelerator = _without_accelerator(pieces)
        self._ellipsis = ""
        if self._accelerator and (found := _ELLIPSIS.search(visible(pieces[-1:]))):
            pieces, self._ellipsis = [*pieces[:-1], found.string[: found.start()]], found[0]
        super().__init__(pieces)

    def translated(self, translations: Iterator[str]) -> list[Piece]:
        pieces = super().translated(translations)
        return (
            self._accelerator.added_to(merged([*pieces, self._ellipsis]))
            if self._accelerator
            else pieces
        )


def _end_of_label(pieces: Sequence[Piece]) -> tuple[int, int]:
    """The piece and the offset before any final mark, closing tag, or tab with a shortcut."""
    end = 0, 0
    for at, piece in enumerate(pieces):
        words, tab, _ = visible([piece]).partition("\t")
        if (words := words.rstrip(_FINAL_MARKS)) or role_of(piece) is Role.ATOM:
            end = at, len(words)
        if tab:
            break
    return end


def _without_accelerator(pieces: Sequence[Piece]) -> tuple[Sequence[Piece], Accelerator | None]:
    label = visible(pieces).strip()
    if len(label) > _LONGEST_LABEL or not ("&" in label or "_" in label):
        return pieces, None
    texts = [(at, piece) for at, piece in enumerate(pieces) if isinstance(piece, str)]
    found = [(at, each, "") for at, text in texts for each in _APPENDED.finditer(text)] or [
        (at, each, each["head"] + each["tail"])
        for at, text in texts
        for each in _IN_WORD.finditer(text)
        if _is_accelerator(each["head"], each["marker"], each["tail"], label)
    ]
    if len(found) != 1:
        return pieces, None
    [(at, match, word)] = found
    text = match.string[: match.start()] + word + match.string[match.end() :]
    return [*pieces[:at], text, *pieces[at + 1 :]], Accelerator(match["marker"], match["letter"])


def _is_accelerator(head: str, marker: str, tail: str, label: str) -> bool:
    """Tells one from `R&D`, `salt&pepper`, `user_name`, `_id` and Markdown's `_two words_`."""
    word, english = head + tail, common_words("en")
    if marker == "_" and label.count("_") > 1:
        return False
    is_sentence = label.endswith(".") and not label.endswith("..")
    could_be_code = marker == "_" and not word[0].isupper()
    if could_be_code and (is_sentence or not label[0].isupper() or word.lower() not in english):
        return False
    if not head or head.endswith("-") or word == "OK":
        return True
    are_words = all(len(each) > 1 and each.lower() in english for each in (head, tail))
    is_one_word = word.lower() in english and not could_be_code
    return tail.islower() and (is_one_word or not are_words)
