from motet_models.align.projection import project, resegment
from motet_models.arrays.ragged import Ragged


def test_links_reach_every_token_that_their_pieces_overlap():
    source = resegment([["x"], ["ab", "c", "de"]], lambda tokens: list("".join(tokens)), str)
    pieces = {"y": ["y"], "p": ["pq", "rs"]}
    target = resegment([["y"], ["p", "qr", "s"]], lambda tokens: pieces[tokens[0]], str)
    links = project(Ragged.of([[], [0, 1, 1, 1, 4, 0]]), source, target)
    assert links.lengths.tolist() == [0, 8]
    assert links.row(1).reshape(-1, 2).tolist() == [[0, 1], [0, 2], [2, 0], [2, 1]]


def test_pieces_spelled_alike_are_one_word():
    first, second, third = resegment(
        [["walks", "walked", "ran"]], list, lambda word: word[:4]
    ).pieces.values
    assert first == second != third
