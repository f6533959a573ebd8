import numpy as np
import pytest

from motet_models.align.symmetrise import grow_diag_final_and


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
    """A row for each source word: f is a forward link, b a backward one, and X is both."""
    cells, wanted = (np.array([list(row) for row in text.split()]) for text in (proposed, expected))
    forward, backward = (np.tile(np.isin(cells, ["X", mark]).ravel(), 2) for mark in "fb")
    rows, columns = (np.full(2, length) for length in cells.shape)
    links = grow_diag_final_and(rows, columns, forward, backward)
    for sentence in range(2):
        assert links.row(sentence).tolist() == np.argwhere(wanted == "X").ravel().tolist()
