"""Detokenisation, with a language's own spacing and punctuation."""

from collections.abc import Collection, Mapping, Sequence

from motet_shared.languages.base import LETTER, Language, Token
from motet_shared.text.patterns import LazyPattern
from motet_shared.text.punctuation import CLAUSE_ENDS, CLOSING, OPENING, QUOTES, SENTENCE_ENDS

_JOINS_LEFT = SENTENCE_ENDS | CLAUSE_ENDS | CLOSING | {"...", "%", "/", "—", "·"}
_JOINS_RIGHT = OPENING | {"¿", "¡", "/", "—", "·", "$", "£", "#"}
_SPACED_LETTER = LazyPattern(LETTER)


def detokenise(language: Language, tokens: Sequence[str]) -> str:
    return "".join(space + word for space, word in space_tokens(language, tokens))


def space_tokens(
    language: Language,
    tokens: Sequence[str],
    verbatim: Collection[int] = (),
    spaces: Mapping[int, str] | None = None,
) -> list[Token]:
    """Each token with its space. `verbatim` tokens are not punctuation, and `spaces` overrides."""
    spaces = spaces or {}
    own = language.marks.get
    words = [token if at in verbatim else own(token, token) for at, token in enumerate(tokens)]
    marks = ["" if at in verbatim else word for at, word in enumerate(words)]
    for at, opens in _quotes(marks).items():
        marks[at] = ("“”" if marks[at] == '"' else "‘’")[not opens]
        if not language.spaced:
            words[at] = marks[at]
    spaced = [("", word) for word in words[:1]]
    for at in range(1, len(words)):
        left, right = marks[at - 1], marks[at]
        if right == "." and words[at - 1].endswith(".") and words[at - 1][-2:-1].isalpha():
            spaced.append(("", ""))  # an abbreviation's full stop also ends the sentence
        elif at in spaces:
            spaced.append((spaces[at], words[at]))
        elif not _joined(left, right) and (
            language.spaced
            or (_needs_space(words[at - 1], -1, not left) and _needs_space(words[at], 0, not right))
        ):
            spaced.append((" ", words[at]))
        else:
            spaced.append(("", words[at]))
    return spaced


def _joined(left: str, right: str) -> bool:
    if left in _JOINS_RIGHT or right in _JOINS_LEFT:
        return True
    if (right[:1] == "-" and right[1:2].isalpha()) or (left[-1:] == "-" and left[0].isalnum()):
        return True
    return right.startswith("'") or left.endswith("'")  # clitics: quotes are curly by now


def _needs_space(word: str, edge: int, verbatim: bool) -> bool:
    """In an unspaced language, a space goes only between two of these: `iPhone 15`, `x <= 3`."""
    if verbatim:
        return word[edge].isascii()
    return bool(_SPACED_LETTER.compiled.match(word[edge])) or (word[-1] == "." and len(word) > 1)


def _quotes(marks: Sequence[str]) -> dict[int, bool]:
    """For each straight quote, whether it opens. One without a partner closes, unless it leads."""
    opens: dict[int, bool] = {}
    for quote in QUOTES.intersection(marks):
        places = [at for at, mark in enumerate(marks) if mark == quote]
        inside = False
        for done, at in enumerate(places):
            previous = marks[at - 1] if at else ":"
            leads = previous in CLAUSE_ENDS and at < len(marks) - 1
            possessive = quote == "'" and previous.endswith("s") and (len(places) - done) % 2 == 1
            inside = opens[at] = not inside and not possessive and (at != places[-1] or leads)
    return opens
