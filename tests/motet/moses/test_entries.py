import numpy as np
import pytest

from motet.moses.entries import entries
from motet_shared.nbest import UNLINKED, NBest


def test_entries_are_numbered_by_line_and_can_show_links():
    first = NBest.of([["a", "茶"], []], [-1.5, -20], [[1, UNLINKED], []])
    second = NBest.of([["b"]], [0], [[12]])
    lists = [one.with_features(["lm"], one.scores[:, None] / 8) for one in (first, second)]
    assert entries(9, lists, str.encode, alignments=True).decode().splitlines() == [
        "9 ||| a 茶 ||| lm= -0.1875 ||| -1.5 ||| 1-0",
        "9 |||  ||| lm= -2.5 ||| -20 |||",
        "10 ||| b ||| lm= 0 ||| 0 ||| 12-0",
    ]


def test_numbers_read_back_to_four_decimals():
    random = np.random.default_rng(0)
    values = random.normal(size=500) * 10.0 ** random.integers(-6, 8, 500)
    values = np.append(values, [0.99996, -0.00004, 100, 0.0001]).astype(np.float32)
    text = entries(0, [NBest.of([["a"]] * len(values), values)], str.encode, False).decode()
    written = [line.rpartition(" ")[2] for line in text.splitlines()]
    assert [*map(float, written)] == pytest.approx(values.tolist(), abs=5.1e-5, rel=0)
    assert written[-4:] == ["1", "0", "100", "0.0001"]
