import numpy as np

from motet_models.arrays.bits import extend_hash
from motet_models.arrays.compiled import kernel
from motet_models.arrays.heap import entry_index, entry_score, heap_entry, pop, push
from motet_models.arrays.ragged import Ragged
from motet_models.arrays.table import MISSING, lookup, new_table, set_default
from motet_models.arrays.vocabulary import UNKNOWN, Vocabulary


@kernel
def heap_sorted(scores):
    heap = np.empty(len(scores), np.int64)
    for index, score in enumerate(scores):
        push(heap, index, heap_entry(score, index))
    entries = [pop(heap, size) for size in range(len(scores), 0, -1)]
    return [(entry_score(entry), entry_index(entry)) for entry in entries]


@kernel
def first_places(keys, queries):
    table = new_table(len(keys))
    for place, key in enumerate(keys):
        set_default(table, key, place)
    return [lookup(table, key) for key in queries]


def test_the_heap_sorts_by_score_and_then_by_index():
    scores = np.append(np.random.default_rng(0).integers(-40, 40, 500) / 8, -np.inf)
    expected = sorted(((score, index) for index, score in enumerate(scores)), key=lambda e: -e[0])
    assert heap_sorted(scores) == expected


def test_the_table_agrees_with_a_dictionary():
    random = np.random.default_rng(0)
    keys, queries = random.integers(0, 60, (2, 2000)) << 32 | random.integers(0, 60, (2, 2000))
    expected = {key: place for place, key in reversed(list(enumerate(keys)))}
    assert first_places(keys, queries) == [expected.get(key, MISSING) for key in queries]


def test_rows_are_taken_in_any_order():
    taken = Ragged.of([[1, 2], [], [3]]).take([2, 1, 0, 2])
    assert [taken.row(row).tolist() for row in range(4)] == [[3], [], [1, 2], [3]]


def test_no_spelling_reaches_a_reserved_word():
    assert Vocabulary(["</s>", "tea"]).ids(["<s>", "</s>", "tea"]) == [UNKNOWN, UNKNOWN, 3]


@kernel
def hashes_after_a_flag(value):
    return [extend_hash(extend_hash(flag + 0, value), value) for flag in (value < 0, value > 0)]


def test_hashing_survives_an_overflow_that_the_compiler_can_foresee():
    assert len(set(hashes_after_a_flag(np.int32(5)))) == 2
