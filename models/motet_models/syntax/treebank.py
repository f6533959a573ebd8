"""The trees of one side of a training corpus: those that the user gave, and else the parser's."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import groupby, islice, repeat

import regex

from motet_models.arrays.ragged import Ragged
from motet_models.arrays.vocabulary import Vocabulary
from motet_models.syntax.conllu import Parsed, fitted_tree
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
        sentences, known = (
            self._words.decode(self._text),
            dict[tuple[str, ...], Tree | None](self._given),
        )
        if has_parser(self._language):
            unparsed = iter([tokens for tokens in dict.fromkeys(sentences) if tokens not in known])
            while some := [*islice(unparsed, _SENTENCES_PER_CALL)]:
                known.update(zip(some, self._parse(some), strict=True))
        return pack_trees([known.get(tokens) for tokens in sentences], map(len, sentences))

    def _parse(self, sentences: Sequence[tuple[str, ...]]) -> Sequence[Tree | None]:
        if not self._is_in_characters:
            return parse(self._language, sentences)
        words = [tuple(self._joined_into_words(tokens)) for tokens in sentences]
        parsed = map(Parsed, repeat(""), words, parse(self._language, words))
        return [*map(fitted_tree, parsed, sentences)]

    @cached_property
    def _is_in_characters(self) -> bool:
        """As a Chinese target is. The parser needs words."""
        return {len(word) for word in self._words.words if _HAN.match(word)} == {1}

    def _joined_into_words(self, tokens: Sequence[str]) -> Iterator[str]:
        segment = language(self._language).source_tokens
        for is_han, run in groupby(tokens, lambda token: bool(_HAN.match(token))):
            yield from (word for _, word in segment("".join(run))) if is_han else run
