from collections import defaultdict
from itertools import product

from motet_models.align import grid
from motet_models.rules.orientations import reordering_examples
from tests.aligned import aligned_corpus, brute_force_blocks, random_rows


def test_a_worked_sentence():
    corpus = aligned_corpus([([3, 4, 5], [3, 4, 5], {(0, 1), (1, 2), (2, 0)})])
    assert reordering_examples(corpus).tolist() == [
        (0, 0, 1, 2, 1, 2, 2, 3, False),
        (0, 0, 2, 3, 1, 3, 0, 1, True),
    ]


def test_each_corner_gives_its_smallest_straight_and_largest_inverted_pair(monkeypatch):
    monkeypatch.setattr(grid, "_BATCH_CELLS", 100)
    rows = random_rows(150, seed=2)
    sizes = defaultdict(list)
    for sentence, row in enumerate(rows):
        for left, right in product(brute_force_blocks(*row), repeat=2):
            size = right[1] - left[0] + left[3] - left[2] + right[3] - right[2]
            if left[1] == right[0] and left[3] == right[2]:
                sizes[sentence, left[1], left[3], False].append(size)
            if left[1] == right[0] and left[2] == right[3]:
                sizes[sentence, left[1], left[2], True].append(size)
    expected = [(*corner, (max if corner[3] else min)(found)) for corner, found in sizes.items()]

    found = []
    for example in reordering_examples(aligned_corpus(rows)).tolist():
        sentence, start, middle, end, *edges, inverted = example
        size = end - start + max(edges) - min(edges)
        found.append((sentence, middle, sorted(edges)[1], inverted, size))
    assert sorted(found) == sorted(expected)
