"""Dependency trees as constituents. A token is `word/tag/relation/head`, counting from 0."""

import random
from itertools import combinations

import numpy as np
import pytest

from motet_models.syntax.constituents import constituents_of
from motet_models.syntax.trees import label_id, pack_trees
from motet_shared.sentence import Tree


def converted(*trees):
    lengths = [len(tree.heads) for tree in trees]
    return constituents_of(pack_trees(trees, lengths), np.cumsum([0, *lengths]))


def bracketed(text, expected):
    """With the labels that `expected` names. A word's tag is left out."""
    words, tags, relations, heads = zip(*(token.split("/") for token in text.split()), strict=True)
    nodes = converted(Tree(tuple(map(int, heads)), tags, relations))
    names = {label_id(word[1:]): word[1:] for word in expected.split() if word[0] == "["}
    tokens, previous_end = list(words), 0
    for start, end, label, tag in zip(*vars(nodes).values(), strict=True):
        if start < previous_end or label != tag:
            tokens[start] = f"[{names.get(label)} {tokens[start]}"
            tokens[end - 1] += "]"
        previous_end = end
    return " ".join(tokens)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "i/PRP/nsubj/1 want/VBP/ROOT/1 a/DT/det/4 quiet/JJ/amod/4 room/NN/dobj/1 "
            "with/IN/prep/4 views/NNS/pobj/5 ././punct/1",
            "[TOP [S [NP i] [VP want [NP [NP a [@NP quiet room]] [PP with [NP views]]]]] .]",
        ),
        (
            "where/WRB/advmod/3 can/MD/aux/3 i/PRP/nsubj/3 pay/VB/ROOT/3",
            "[SBARQ [WHADVP where] [SQ can [S [NP i] [VP pay]]]]",
        ),
        (
            "how/WRB/advmod/1 far/JJ/acomp/2 is/VBZ/ROOT/2 it/PRP/nsubj/2",
            "[SBARQ [WHNP [WHADVP how] [ADJP far]] [@SQ is [NP it]]]",
        ),
        (
            "if/IN/mark/2 you/PRP/nsubj/2 want/VBP/ROOT/2 to/TO/aux/4 go/VB/xcomp/2",
            "[SBAR if [S [NP you] [VP want [VP-TO to [VP go]]]]]",
        ),
        (
            "tea/NN/ROOT/0 and/CC/cc/0 cake/NN/conj/0",
            "[NP [@NP [NP tea] and] [NP cake]]",
        ),
        (
            "我/PN/nmod:assmod/3 的/DEG/case/0 朋/NN/nsubj/3 友/NN/nsubj/6 "
            "在/P/case/5 家/NN/nmod:prep/6 等/VV/ROOT/6",
            "[S [NP [DNP [NP 我] 的] 朋 友] [VP [PP 在 [NP 家]] [VP 等]]]",
        ),
        (
            "vivo/VERB/ROOT/0 en/ADP/case/3 una/DET/det/3 casa/NOUN/obl/0 grande/ADJ/amod/3",
            "[VP [VP vivo] [PP en [NP una [@NP casa grande]]]]",
        ),
        (
            "de/LID/det/1 man/N|ev/nsubj/2 slaapt/WW|pv/ROOT/2",
            "[S [NP de man] [VP slaapt]]",
        ),
        (
            "hi/UH/ROOT/0 !/./punct/0 go/VB/ROOT/2",
            "[TOP [TOP [INTJ hi] !] [VP go]]",
        ),
    ],
)
def test_labels(text, expected):
    assert bracketed(text, expected) == expected


def test_any_tree_becomes_a_binary_one_even_with_crossing_arcs_or_many_roots():
    pick = random.Random(0)
    for length in [*range(9)] * 20:
        order, heads = pick.sample(range(length), length), [0] * length
        for rank, token in enumerate(order):
            heads[token] = pick.choice(order[: rank + 1])
        relations = tuple(pick.choices(["nsubj", "det", "punct", "dobj", "case", "?"], k=length))
        nodes = converted(Tree(tuple(heads), tuple(map(str, range(length))), relations))
        spans = [*zip(nodes.starts.tolist(), nodes.ends.tolist(), strict=True)]
        assert len(set(spans)) == len(spans) == max(0, 2 * length - 1)
        for (start, end), (later_start, later_end) in combinations(spans, 2):
            assert end <= later_start or (later_start <= start and end <= later_end)
