"""Splits finished text into surface tokens: words and marks as written, with leading space."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from motet_shared.languages.base import LETTER, Language
from motet_shared.text.characters import unify_characters
from motet_shared.text.patterns import LazyPattern
from motet_shared.text.spacing import detokenise

_ADDRESS = r"(?:https?://|www\.)[!-~]*[\w/]|[\w.+-]{1,64}+@[\w-]++(?:\.[\w-]++)++"
_JOINT = r"[-'’]|(?<=\d)[.,:/](?=\d)|(?<=\b[A-Za-z])\.(?=[A-Za-z]\b)"
_PIECE = LazyPattern(
    rf"\s*+(?:(?=[!-~])(?a:{_ADDRESS})|{LETTER}++(?:(?:{_JOINT}){LETTER}++)*+|\.{{2,}}|\X)"
)
_PLAIN_MARKS = str.maketrans("“”„‘’–—，。？！：；（）", '"""\'\'--,.?!:;()')


def split_surface_tokens(text: str) -> list[str]:
    """Joining the result gives the text again, without any white space around it."""
    pieces: list[str] = _PIECE.compiled.findall(text.strip())
    return pieces


@lru_cache(1 << 16)
def normalized_form(piece: str) -> str:
    """A token without its space, case and typographic variation, for comparison."""
    return unify_characters(piece.strip()).casefold().translate(_PLAIN_MARKS) or piece


def join_surface_tokens(
    target: Language, pieces: Sequence[str], inputs: Sequence[Sequence[str]]
) -> str:
    """Joins tokens, spaced as in one of `inputs` or, failing that, by the language's rules."""
    written = {pair for one in inputs for pair in pairwise(one)}
    spaces = {
        (normalized_form(left), normalized_form(right)): right.removesuffix(right.lstrip())
        for one in reversed(inputs)
        for left, right in pairwise(one)
    }
    text = [piece.lstrip() for piece in pieces[:1]]
    for left, right in pairwise(pieces):
        if (left, right) in written:
            text.append(right)
        else:
            space = spaces.get((normalized_form(left), normalized_form(right)))
            text += _space_by_rule(target, left, right) if space is None else space, right.lstrip()
    return "".join(text)


def _space_by_rule(target: Language, left: str, right: str) -> str:
    """The space between two tokens. A quote or dash keeps the side that it was attached to."""
    if normalized_form(right) in "\"'-":
        return " " * right[0].isspace()
    if normalized_form(left) in "\"'" and target.spaced:
        opens = left[0].isspace() or left in "“‘„"
        return "" if opens else _space_by_rule(target, "x", right)
    return " " * (" " in detokenise(target, [left.strip(), right.strip()]))
