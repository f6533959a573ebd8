import random
from itertools import combinations

import numpy as np
import pytest
from msgspec.structs import replace

from motet_models.align.corpus import AlignedCorpus
from motet_models.arrays.ragged import Ragged
from motet_models.arrays.vocabulary import Vocabulary
from motet_models.bundle import Draft
from motet_models.parts import SOURCE_WORDS, TARGET_WORDS
from motet_models.reorder.moves import (
    MAX_WIDTH,
    are_made,
    moves_within_clauses,
    target_order,
    target_places,
)
from motet_models.reorder.orders import Move, best_orders
from motet_models.reorder.patterns import save_classes
from motet_models.search.storage import set_weights
from motet_models.views import OLDER_REORDERING, open_view, view_class
from motet_models.views.class_translator import common_moves, train_translator, translator_prefix
from motet_models.views.sentence_types import SENTENCE_TYPES, classify, train_sentence_types

PEOPLE, PLACES = ["我", "你", "他", "她", "汤姆"], ["学校", "北京", "家里", "医院", "公园"]
VERBS, THINGS = ["买", "吃", "看", "找", "卖"], ["苹果", "面包", "报纸", "蛋糕", "米饭"]


def corpus_of(rows):
    """Each row is a source, and its translation: the same words, in another order."""
    words = Vocabulary.counted(source for source, _ in rows)
    links = [
        [end for at, word in enumerate(source) for end in (at, target.index(word))]
        for source, target in rows
    ]
    sides = (words.encode(side) for side in zip(*rows, strict=True))
    return AlignedCorpus(*sides, Ragged.of(links)), words


@pytest.fixture
def lesson(tmp_path):
    pick, rows = random.Random(0), []
    for _ in range(150):
        who, place, verb = map(pick.choice, (PEOPLE, PLACES, VERBS))
        things = pick.sample(THINGS, pick.randint(1, 3))
        rows += [
            ([who, "在", place, verb, *things, "。"], [who, verb, *things, "在", place, "。"]),
            ([who, verb, "什么", "？"], ["什么", who, verb, "？"]),
            ([who, verb, "什么", "都", "行", "。"],) * 2,
        ]
    corpus, words = corpus_of(rows)
    draft = Draft(tmp_path, "zh-en", tmp_path)
    draft.save(SOURCE_WORDS, words)
    draft.save(TARGET_WORDS, Vocabulary(word.replace("什么", "what") for word in words.words))
    return draft.scoped("views/lesson/"), corpus, words


def rewritten(view, *sentences):
    found = view.rewrite([sentence.split() for sentence in sentences])
    return [" ".join(token for token, _ in viewed) for viewed in found]


@pytest.mark.parametrize(
    ("name", "pair"), [("smr", "zh-en"), ("bandore", "zh-en"), ("bandore", "ja-en")]
)
def test_a_modifier_moves_back_over_a_gap_and_a_question_word_ahead(lesson, name, pair):
    scope, corpus, _ = lesson
    scope.card = replace(scope.card, pair=pair)
    view_class(name).train(scope, corpus)
    assert rewritten(
        open_view(scope, name),
        "她 在 北京 买 面包 新词 蛋糕 米饭 报纸 。",
        "他 找 什么 ？",
        "他 找 什么 都 行 。",
        "",
    ) == ["她 买 面包 新词 蛋糕 米饭 报纸 在 北京 。", "什么 他 找 ？", "他 找 什么 都 行 。", ""]


@pytest.mark.parametrize("name", ["smr", "bandore"])
def test_a_view_that_was_stored_with_only_class_translators_still_reorders(lesson, name):
    scope, corpus, words = lesson
    classes, kinds = save_classes(scope, corpus.source, len(words)), [0]
    if name == "bandore":
        types = train_sentence_types(corpus, scope.load(TARGET_WORDS, Vocabulary))
        scope.save(SENTENCE_TYPES, types)
        kinds = np.unique(classify(types, corpus.source)).tolist()
    scope.save(OLDER_REORDERING, kinds)
    for kind in kinds:
        own = scope.scoped(translator_prefix(name, kind))
        train_translator(own, corpus.source.mapped(classes), target_order(corpus))
        set_weights(own, "tuple", {"tuple-lm": 0.1, "lm": 0.05, "phrases": 0})
    assert rewritten(open_view(scope, name), "他 找 什么 ？", "") == ["什么 他 找 ？", ""]


def test_the_moves_are_every_swap_within_a_clause():
    pick = random.Random(0)
    text = Ragged.of([pick.choices(range(9), k=length) for length in (0, 1, 5, 30, 0, 12)])
    moves, owners = moves_within_clauses(text, text.values == 0), text.owners
    assert sorted(zip(moves.starts, moves.middles, moves.ends, strict=True)) == [
        (start, middle, end)
        for start, middle, end in combinations(range(len(text.values) + 1), 3)
        if end - start <= MAX_WIDTH and text.values[start:end].all()
        if owners[start] == owners[end - 1]
    ]


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        ("abcde", []),
        ("adebc", [(1, 3, 5)]),
        ("cbade", [(0, 1, 3), (0, 2, 3)]),
        ("baced", [(0, 1, 2), (3, 4, 5)]),
    ],
)
def test_a_move_is_made_if_the_translation_has_just_those_runs_swapped(target, expected):
    corpus, _ = corpus_of([([*"abcde"], [*target]), ([*"ab"], [*"ab"])])
    moves = moves_within_clauses(corpus.source, np.zeros(7, np.bool_))
    made = moves[are_made(moves, target_places(corpus))]
    assert sorted(zip(made.starts, made.middles, made.ends, strict=True)) == expected


def test_the_likeliest_of_conflicting_moves_is_made_with_those_inside_it():
    moves = [Move(0, 1, 2, 1.0), Move(0, 2, 4, 3.0), Move(1, 3, 5, 2.0), Move(4, 5, 6, -1.0)]
    best, original, *others = best_orders(6, moves, 0.0, 9)
    assert (best.positions, best.score, best.moves) == ((2, 3, 1, 0, 4, 5), 4.0, 2)
    assert original.positions == (0, 1, 2, 3, 4, 5)
    assert [(order.positions, order.score) for order in others] == [
        ((2, 3, 0, 1, 4, 5), 3.0),
        ((2, 3, 1, 0, 5, 4), 3.0),
        ((0, 3, 4, 1, 2, 5), 2.0),
        ((1, 0, 2, 3, 4, 5), 1.0),
    ]


def test_a_rare_permutation_is_undone_and_a_common_one_stays():
    classes = np.array([5, 6] * 4 + [7, 5, 6, 8], np.int32)
    order = np.array([1, 0, 3, 2, 5, 4, 7, 6, 10, 8, 9, 11], np.int32)
    assert common_moves(classes, order).tolist() == [1, 0, 3, 2, 5, 4, 7, 6, 8, 9, 10, 11]
