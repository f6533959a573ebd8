from motet.training.folding import FoldedTreebank
from motet_models.arrays.vocabulary import Vocabulary
from motet_models.syntax.treebank import Treebank
from motet_shared.sentence import Tree

TREES = {
    ("a", "b"): Tree((1, 1), ("X", "Y"), ("x", "root")),
    ("c", "a", "b"): Tree((0, 2, 0), ("Z", "X", "Y"), ("root", "x", "y")),
}
WORDS = Vocabulary("abc")


def treebank(*sentences):
    return Treebank("sw", WORDS.encode(sentences), WORDS, TREES)


def test_reused_trees_are_those_of_the_whole_corpus():
    folded = FoldedTreebank(treebank("cab", "cc"), treebank("ab", "cab")).trees
    whole = treebank("cab", "cc", "ab", "cab").trees
    for found, expected in zip(folded, whole, strict=True):
        assert (found.tolist(), found.dtype) == (expected.tolist(), expected.dtype)
