"""For each decoder, a model-written corpus on which its own model changes the answer.

A token is written `word`, or `word/label/head` to give a tree.
"""

from types import SimpleNamespace

import pytest

from motet_models.align.corpus import AlignedCorpus
from motet_models.arrays.ragged import Ragged
from motet_models.arrays.vocabulary import Vocabulary
from motet_models.bundle import Draft
from motet_models.lm.estimate import estimate_ngrams
from motet_models.lm.model import build_model
from motet_models.parts import LANGUAGE_MODEL, SOURCE_WORDS, TARGET_WORDS
from motet_models.rules.phrases import extract_phrases
from motet_models.search.scorers.distortion import REORDERING_FEATURES
from motet_models.search.searcher import Searcher
from motet_models.search.spec import DecoderTrainingData
from motet_models.search.storage import save_phrases, set_weights, train_system
from motet_models.syntax.trees import pack_trees
from motet_models.views import view_class
from motet_shared.sentence import Sentence, Tree

WORD_BY_WORD = {"phrases": 3}
"""Keeps longer phrases, which remember the corpus too, from deciding."""


def sentence(text):
    words, *tree = zip(*(token.split("/") for token in text.split()), strict=True)
    return Sentence(words, tree=Tree(tuple(map(int, tree[1])), tree[0], tree[0]) if tree else None)


def lesson_in(folder, rows):
    """Rows are (source, target, links). A unigram language model knows nothing of order."""
    draft, texts, treebanks = Draft(folder, "xx-yy", folder), [], []
    for side, part in enumerate((SOURCE_WORDS, TARGET_WORDS)):
        sentences = [sentence(row[side]) for row in rows * 5]
        words = Vocabulary.counted(each.tokens for each in sentences)
        draft.save(part, words)
        texts.append(words.encode(each.tokens for each in sentences))
        trees = pack_trees([each.tree for each in sentences], texts[-1].lengths.tolist())
        treebanks.append(SimpleNamespace(trees=trees))
    links = Ragged.of([[int(digit) for digit in row[2] if digit.isdigit()] for row in rows * 5])
    corpus = AlignedCorpus(*texts, links)
    draft.save(LANGUAGE_MODEL, build_model(estimate_ngrams(texts[1], len(words), 1)))
    save_phrases(draft, extract_phrases(corpus, draft.load(SOURCE_WORDS, Vocabulary), words))
    return draft, DecoderTrainingData(corpus, *treebanks)


SWAPS = [("N ADJ", "adj n", "01 10"), ("V N", "v n", "00 11"), ("V", "v", "00")]
ROLES = [("A/head/0 B/mod/0", "b a", "01 10"), ("A/subj/1 B/head/1", "a b", "00 11")]
BRACKETS = [
    ("A/mod/1 B/subj/2 C/head/2", "ab c", "00 10 21"),
    ("A/head/0 B/mod/2 C/obj/0", "a bc", "00 11 21"),
]
POSSESSIVES = [("A DE B", "b of a", "02 11 20"), ("C DE D", "d of c", "02 11 20")]
SENSES = [("RIVER BANK", "the shore", "00 11"), ("MONEY BANK", "the bank", "00 11")]
OBJECTS = [
    (f"{verb.upper()} BIG W", f"{verb}/v/0 big/a/2 {noun}/n/0", "00 11 22")
    for verb, noun in (("eat", "date"), ("read", "data"))
]
CATEGORIES = [
    ("THE X", "the/DT/1 room/NN/1", "00 11"),
    ("TO Y", "to/TO/1 go/VB/1", "00 11"),
    ("MY W", "my/PRP$/1 booking/NN/1", "00 11"),
    ("MUST W", "must/MD/1 book/VB/1", "00 11"),
]


@pytest.mark.parametrize(
    ("decoder", "rows", "answers", "own_model"),
    [
        (
            "phrase",
            SWAPS,
            {"x ADJ": "adj x", "x V": "x v"},
            dict.fromkeys(REORDERING_FEATURES, 0.5),
        ),
        ("btg-bound", SWAPS, {"x ADJ": "adj x", "V x": "v x"}, {"order": 1}),
        *(
            (name, ROLES, {"x/head/0 y/mod/0": "y x", "x/subj/1 y/head/1": "x y"}, weights)
            for name, weights in (("btg-lar", {"order": 1}), ("treelet", {"side": 1}))
        ),
        ("btg-unibrack", BRACKETS, {row[0]: row[1] for row in BRACKETS}, {"bracketing": 5}),
        ("tuple", SENSES, {row[0]: row[1] for row in SENSES}, {"tuple-lm": 0.5}),
        *(
            (
                name,
                OBJECTS,
                {"EAT BIG W": "eat big date", "READ BIG W": "read big data"},
                {"dependency-lm": 1, "dependency-tags": 1},
            )
            for name in ("dep-btg", "dep-hiero")
        ),
    ],
)
def test_its_own_model_changes_the_answer(tmp_path, decoder, rows, answers, own_model):
    draft, data = lesson_in(tmp_path, rows)
    train_system(draft, decoder, data)

    def translations(weights):
        set_weights(draft, decoder, WORD_BY_WORD | {"inversions": -0.1} | weights)
        lists = Searcher(draft, decoder).search([*map(sentence, answers)])
        return [" ".join(nbest.hypothesis(0)) for nbest in lists]

    assert translations(own_model) == [*answers.values()]
    assert translations(dict.fromkeys(own_model, 0)) != [*answers.values()]


def test_a_rule_with_gaps_reorders_words_that_phrases_cannot(tmp_path):
    draft, data = lesson_in(tmp_path, POSSESSIVES)
    answers = {}
    for decoder in ("phrase", "hiero"):
        train_system(draft, decoder, data, {"distortion_limit": 0})
        answers[decoder] = Searcher(draft, decoder).search([sentence("x DE y")])[0].hypothesis(0)
    assert answers == {"phrase": ["x", "of", "y"], "hiero": ["y", "of", "x"]}


def test_labels_choose_a_word_where_unlabelled_gaps_cannot(tmp_path):
    draft, data = lesson_in(tmp_path, CATEGORIES)
    answers = {}
    for decoder in ("hiero", "ghkm"):
        train_system(draft, decoder, data)
        set_weights(draft, decoder, {"glue": -9})
        lists = Searcher(draft, decoder).search([sentence("THE W"), sentence("TO W")])
        answers[decoder] = [" ".join(nbest.hypothesis(0)) for nbest in lists]
    assert answers["ghkm"] == ["the booking", "to book"] != answers["hiero"]


def test_machine_reordering_moves_words_into_the_order_of_the_target(tmp_path):
    draft, data = lesson_in(tmp_path, [*SWAPS, ("V N ADJ", "v adj n", "00 12 21")])
    view, scope = view_class("smr"), draft.scoped("views/smr/")
    view.train(scope, data.corpus)
    moved, empty = view(scope).rewrite([["x", "V", "N", "ADJ", "<link>"], []])
    assert moved == [("x", 0), ("V", 1), ("ADJ", 3), ("N", 2), ("<link>", 4)]
    assert empty == []
