import numpy as np
import pytest

from motet_models.syntax.conllu import fitted_tree, read_conllu
from motet_models.syntax.origins import token_origins
from motet_models.syntax.parser import has_parser, parse
from motet_models.syntax.trees import (
    CONSTITUENT,
    CROSSING,
    PART,
    SIBLINGS,
    describe_spans,
    is_valid_tree,
    pack_trees,
)
from motet_shared.errors import InputError
from motet_shared.sentence import Tree
from tests.requirements import require

# the big dog chased a cat
CHASE = Tree((2, 2, 3, 3, 5, 3), tuple("DJNVDN"), ("det", "amod", "subj", "root", "det", "obj"))
CONLLU = """\
# text = I can't pay 20 now
1\tI\t_\tPRON\tPRP\t_\t4\tnsubj\t_\t_
2-3\tcan't\t_\t_\t_\t_\t_\t_\t_\t_
2\tca\t_\tAUX\tMD\t_\t4\taux\t_\t_
3\tn't\t_\tPART\tRB\t_\t4\tneg\t_\t_
4\tpay\t_\tVERB\t_\t_\t0\troot\t_\t_
5\t20\t_\tNUM\tCD\t_\t4\tobj\t_\t_
6\tnow\t_\tADV\tRB\t_\t4\tadvmod\t_\t_

1\tloop\t_\tX\tX\t_\t2\tdep\t_\t_
2\tback\t_\tX\tX\t_\t1\tdep\t_\t_
"""


@pytest.mark.parametrize(
    ("start", "end", "head", "shape"),
    [(0, 3, 2, CONSTITUENT), (3, 6, 3, PART), (0, 2, 1, SIBLINGS), (3, 5, 3, CROSSING)],
)
def test_constituents_are_projected_from_heads(start, end, head, shape):
    syntax = describe_spans(pack_trees([CHASE], [6]), np.array([start]), np.array([end]))
    assert (syntax.heads[0], syntax.shapes[0]) == (head, shape)


def test_conllu_trees_are_fitted_to_other_tokens():
    sound, broken = read_conllu(CONLLU.splitlines(), "trees")
    assert sound.text == "I can't pay 20 now"
    tree = fitted_tree(sound, ["i", "can", "'t", "pay", "<num>", "now"])
    assert tree.heads == (3,) * 6
    assert tree.tags == ("PRP", "MD", "RB", "VERB", "CD", "RB")
    assert fitted_tree(broken, ["loop", "back"]) is None


@pytest.mark.parametrize(
    ("words", "tokens", "origins"),
    [
        ("這個 問題 ， 我們 討論 過", "这个 问题 , 我们 讨论 过", [0, 1, 2, 3, 4, 5]),
        ("他們 說 「 電腦 」 很 貴", "他 们 说 “ 电 脑 ” 很 贵", [0, 0, 1, 2, 3, 3, 4, 5, 6]),
        ("有 3 萬 5 千 個 計程車 司機", "有 <num> 个 出租车 司机", [0, 1, 5, 6, 7]),
        ("See http://n.o/w now , Ann", "see <link> now , ann", [0, 1, 2, 3, 4]),
        ("Voy a el mar de el sur", "voy al mar del sur", [0, 1, 3, 4, 6]),
        ("“ I do n’t … go ”", '" i don \'t ... go " .', [0, 1, 2, 3, 4, 5, 6, 6]),
    ],
)
def test_a_token_that_is_spelled_otherwise_moves_no_other(words, tokens, origins):
    assert token_origins(tokens.split(), words.split()) == origins


def test_a_sentence_without_its_text_is_spaced_as_its_rows_say():
    lines = CONLLU.replace("4\tobj\t_\t_", "4\tobj\t_\tSpaceAfter=No").splitlines()[1:]
    assert next(read_conllu(lines, "trees")).text == "I can't pay 20now"


def test_a_line_that_is_not_conllu_is_named():
    with pytest.raises(InputError, match="trees, line 2"):
        list(read_conllu(["# text = a", "1 a _ X X _ 0 root _ _"], "trees"))


@pytest.mark.parametrize(
    ("language", "tokens"),
    [("en", ["the", "dog", "bit", "<name>"]), ("zh", ["这个", "人", "喜欢", "茶"])],
)
def test_the_real_parser_runs_on_our_tokens(language, tokens):
    require(has_parser(language), f"spaCy's parser for {language} is not installed")
    tree, empty = parse(language, [tokens, []])
    assert is_valid_tree(tree, 4)
    assert tree.heads == (1, 2, 2, 2)
    assert empty == Tree((), (), ())


@pytest.mark.parametrize("auxiliary", ["don", "can", "won", "didn", "shouldn"])
def test_an_english_contraction_is_parsed_as_a_negation(auxiliary):
    require(has_parser("en"), "spaCy's parser for en is not installed")
    [tree] = parse("en", [["i", auxiliary, "'t", "eat", "meat", "."]])
    assert tree.heads == (3,) * 6
    assert tree.relations[:3] == ("nsubj", "aux", "neg")
