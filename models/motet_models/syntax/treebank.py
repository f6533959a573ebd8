"""The trees of one side of a training corpus: those that the user gave, and else the parser's."""

from collections.abc import Mapping, Sequence
from functools import cached_property, partial
from itertools import repeat

import regex

from motet_models.arrays.parallel import map_in_processes
from motet_models.arrays.ragged import Ragged
from motet_models.arrays.vocabulary import Vocabulary
from motet_models.segmentation import segmenter_words
from motet_models.syntax.conllu import ParsedSentence, fitted_tree
from motet_models.syntax.parser import has_parser, parse
from motet_models.syntax.trees import Trees, pack_trees
from motet_shared.languages import language
from motet_shared.sentence import Tree

GivenTrees = Mapping[tuple[str, ...], Tree]
_SENTENCES_PER_CALL = 2048
_HAN = regex.compile(r"\p{Han}")


class Treebank:
    """Parses when its trees are first asked for, and each distinct sentence once."""

    def __init__(self, code: str, text: Ragged, words: Vocabulary, given: GivenTrees) -> None:
        self._language, self._text, self._words, self._given = code, text, words, given

    @cached_property
    def trees(self) -> Trees:
        sentences = self._words.decode(self._text)
        known = dict[tuple[str, ...], Tree | None](self._given)
        if has_parser(self._language):
            unparsed = [tokens for tokens in dict.fromkeys(sentences) if tokens not in known]
            work = partial(_parse_characters if self._is_in_characters else parse, self._language)
            trees = map_in_processes(work, unparsed, _SENTENCES_PER_CALL)
            known.update(zip(unparsed, trees, strict=True))
        return pack_trees([known.get(tokens) for tokens in sentences], map(len, sentences))

    @cached_property
    def _is_in_characters(self) -> bool:
        """Whether the text is in single characters, as a Chinese target is."""
        return {len(word) for word in self._words.words if _HAN.match(word)} == {1}


def _parse_characters(code: str, sentences: Sequence[Sequence[str]]) -> list[Tree | None]:
    words = [tuple(segmenter_words(language(code), tokens)) for tokens in sentences]
    parsed = map(ParsedSentence, repeat(""), words, parse(code, words))
    return [*map(fitted_tree, parsed, sentences)]
