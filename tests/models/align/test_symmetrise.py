import numpy as np
import pytest

from motet_models.align.symmetrise import DEFAULT_HEURISTIC, HEURISTICS, symmetrise


@pytest.mark.parametrize(
    ("proposed", "expected"),
    [
        pytest.param("Xf. ..X", "XX. ..X", id="grows sideways"),
        pytest.param("X.. .bb", "X.. .XX", id="grows diagonally, and then further"),
        pytest.param("Xf bX", "X. .X", id="never links two linked words"),
        pytest.param("X.f", "X..", id="a distant link needs both words free"),
        pytest.param("X... ...f", "X... ...X", id="a distant link between free words"),
        pytest.param("b.f", "..X", id="the forward direction goes first"),
        pytest.param(".. ..", ".. ..", id="no links"),
    ],
)
def test_worked_cases(proposed, expected):
    check(proposed, DEFAULT_HEURISTIC, expected)


@pytest.mark.parametrize(
    ("heuristic", "expected"),
    [
        ("intersection", "X..... ...... ...... ...... ....X."),
        ("grow", "XX.... ...... ...... ...... ....X."),
        ("grow-diag", "XX.... ..X... ...... ...... ....X."),
        ("grow-diag-final-and", "XX.... ..X... .....X ...... ....X."),
        ("grow-diag-final", "XX.... ..X... .....X X..... ....X."),
        ("union", "XX..X. ..X... .....X X..... ....X."),
    ],
)
def test_each_heuristic_adds_to_the_one_before(heuristic, expected):
    check("Xf..b. ..b... .....f b..... ....X.", heuristic, expected)


def check(proposed, heuristic, expected):
    """A row for each source word: f is a forward link, b a backward one, and X is both."""
    cells, wanted = (np.array([list(row) for row in text.split()]) for text in (proposed, expected))
    forward, backward = (np.tile(np.isin(cells, ["X", mark]).ravel(), 2) for mark in "fb")
    rows, columns = (np.full(2, length) for length in cells.shape)
    links = symmetrise(rows, columns, forward, backward, HEURISTICS[heuristic])
    for sentence in range(2):
        assert links.row(sentence).tolist() == np.argwhere(wanted == "X").ravel().tolist()
