"""The trees of one side of a training corpus: those that the user gave, and else the parser's."""

from collections.abc import Mapping
from functools import cached_property
from itertools import islice

from motet_models.arrays.ragged import Ragged
from motet_models.arrays.vocabulary import Vocabulary
from motet_models.syntax.parser import has_parser, parse
from motet_models.syntax.trees import Trees, pack_trees
from motet_shared.sentence import Tree

GivenTrees = Mapping[tuple[str, ...], Tree]
_SENTENCES_PER_CALL = 2048


class Treebank:
    """Parses when its trees are first asked for, and each distinct sentence once."""

    def __init__(self, language: str, text: Ragged, words: Vocabulary, given: GivenTrees) -> None:
        self._language, self._text, self._words, self._given = language, text, words, given

    @cached_property
    def trees(self) -> Trees:
        sentences, known = self._words.decode(self._text), dict(self._given)
        if has_parser(self._language):
            unparsed = iter([tokens for tokens in dict.fromkeys(sentences) if tokens not in known])
            while some := [*islice(unparsed, _SENTENCES_PER_CALL)]:
                known.update(zip(some, parse(self._language, some), strict=True))
        return pack_trees([known.get(tokens) for tokens in sentences], map(len, sentences))
