"""Puts a sentence's asides back into its translation."""

from collections.abc import Sequence
from itertools import accumulate, groupby

from motet_services.normalizer.elements import TargetWord
from motet_shared.documents import Aside
from motet_shared.languages.base import Language
from motet_shared.text.punctuation import CLAUSE_ENDS, SENTENCE_ENDS


def with_asides(
    words: Sequence[TargetWord], asides: Sequence[Aside], source: Sequence[str], target: Language
) -> list[TargetWord]:
    """The links of the result count asides as well as the source's tokens."""
    taken = {aside.position for aside in asides}
    positions = [at for at in range(len(source) + len(asides)) if at not in taken]
    following: dict[int, list[TargetWord]] = {}
    edges = target.word_edges("".join(word.text for word in words))
    offsets = [*accumulate((len(word.text) for word in words), initial=0)]
    for done, (position, space, text) in enumerate(asides):
        place = _place(words, position - done, source)
        while edges and offsets[place] not in edges and not words[place].is_pinned:
            place += 1  # a Chinese word is several tokens, which may have different links
        following.setdefault(place, []).append(TargetWord(space, text, position, is_pinned=True))
    result = following.get(0, [])
    for at, word in enumerate(words, 1):
        result.append(word._replace(link=positions[word.link]) if word.link >= 0 else word)
        result += following.get(at, ())
    return result


def _place(words: Sequence[TargetWord], position: int, source: Sequence[str]) -> int:
    """After the translation of the token before it, or last if only the final mark follows."""
    if not SENTENCE_ENDS.issuperset(source[position:]):
        runs: dict[int, list[int]] = {}
        for link, group in groupby(range(len(words)), lambda at: words[at].link):
            runs[link] = max(list(group), runs.get(link, []), key=len)
        for anchor in reversed(range(position)):
            if anchor in runs:
                return runs[anchor][-1] + 1
    end = len(words)
    while end > 1 and words[end - 1].text in SENTENCE_ENDS | CLAUSE_ENDS:
        end -= 1
    return end
