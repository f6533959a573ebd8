"""Reads dependency trees in the CoNLL-U format, and fits them to Motet's tokens."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from motet_models.syntax.origins import token_origins
from motet_models.syntax.trees import is_valid_tree
from motet_shared.errors import InputError
from motet_shared.sentence import Tree

_COLUMNS = 10
_ID, _FORM, _UNIVERSAL_TAG, _TAG, _HEAD, _RELATION, _NOTES = 0, 1, 3, 4, 6, 7, 9


class ParsedSentence(NamedTuple):
    text: str
    words: tuple[str, ...]
    tree: Tree | None
    """None if the tree in the file is invalid."""


def read_conllu(lines: Iterable[str], name: str) -> Iterator[ParsedSentence]:
    for is_sentence, block in groupby(enumerate(lines, 1), lambda line: bool(line[1].strip())):
        if not is_sentence:
            continue
        text, rows = "", []
        for number, line in block:
            if line.startswith("#"):
                key, _, value = line[1:].partition("=")
                text = value.strip() if key.strip() == "text" else text
            elif len(row := line.rstrip("\t\r\n").split("\t")) != _COLUMNS:
                raise InputError(
                    f"{name}, line {number}: CoNLL-U has {_COLUMNS} columns separated by tabs, "
                    f"and this line has {len(row)}"
                )
            else:
                rows.append([cell.strip() for cell in row])
        # A range of words and an empty node are no part of the tree.
        if words := [row for row in rows if row[_ID].isdecimal()]:
            forms = tuple(row[_FORM] for row in words)
            yield ParsedSentence(text or _written(rows), forms, _tree(words))


def _written(rows: Sequence[list[str]]) -> str:
    """The sentence's text, in which a range such as `del` stands for its words."""
    pieces, covered = [], 0
    for row in rows:
        last = row[_ID].rpartition("-")[2]
        if last.isdecimal() and int(last) > covered:
            covered = int(last)
            pieces += [row[_FORM], "" if "SpaceAfter=No" in row[_NOTES] else " "]
    return "".join(pieces[:-1])


def _tree(rows: Sequence[list[str]]) -> Tree | None:
    if not all(row[_HEAD].isdecimal() for row in rows):
        return None
    tree = Tree(
        tuple((int(row[_HEAD]) or position + 1) - 1 for position, row in enumerate(rows)),
        tuple(row[_UNIVERSAL_TAG] if row[_TAG] == "_" else row[_TAG] for row in rows),
        tuple(row[_RELATION] for row in rows),
    )
    return tree if is_valid_tree(tree, len(rows)) else None


def fitted_tree(parsed: ParsedSentence, tokens: Sequence[str]) -> Tree | None:
    """The tree over other tokens of the same text. Each stands for the word that it starts in."""
    tree = parsed.tree
    if tree is None:
        return None
    origins = token_origins(tokens, parsed.words)
    token_of = {word: position for position, word in enumerate(origins)}

    def head_of(position: int, word: int) -> int:
        if token_of[word] != position:
            return token_of[word]
        while tree.heads[word] != word:
            word = tree.heads[word]
            if word in token_of:
                return token_of[word]
        return position

    return Tree(
        tuple(head_of(position, word) for position, word in enumerate(origins)),
        tuple(tree.tags[word] for word in origins),
        tuple(tree.relations[word] for word in origins),
    )
