import math
import tracemalloc

import pytest

from motet_models.speech.rerank import hypothesis_features


def column(scores, name, names=()):
    nbest = hypothesis_features([["a"]] * len(scores), scores, names, None)
    return nbest.features[:, nbest.names.index(name)].tolist()


def test_a_missing_score_counts_as_the_worst_of_its_name():
    scores = [{"a": -1, "b": 5}, {"a": -3, "b": math.nan}, {"a": None, "b": 4, "c": 9}, {"a": -1e9}]
    assert column(scores, "recognizer") == pytest.approx([0, -3, -1001, -1001])
    assert column(scores, "score:b", ["b"]) == [0, -1, -1, -1]


def test_names_that_differ_in_every_entry_make_no_table_of_all_against_all():
    scores = [{f"{row}-{n}": -1.0 for n in range(10)} for row in range(300)]
    column(scores[:2], "recognizer")
    tracemalloc.start()
    column(scores, "recognizer")
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < 3_000_000
