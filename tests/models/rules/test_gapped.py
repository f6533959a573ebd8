from collections import Counter
from itertools import combinations

import pytest

from motet_models.arrays.vocabulary import Vocabulary
from motet_models.rules.hierarchical import extract_hierarchical
from motet_models.rules.ruleset import FIRST_SLOT, SECOND_SLOT
from tests.aligned import brute_force_blocks, combined_corpus, random_rows

WORDS = Vocabulary("abcde")


def sides(rules):
    return [
        (tuple(rules.sources.row(row).tolist()), tuple(rules.targets.row(row).tolist()))
        for row in range(len(rules.features))
    ]


def with_slots(words, start, end, holes):
    symbols = dict(enumerate(words[start:end], start))
    for slot, (first, last) in zip((FIRST_SLOT, SECOND_SLOT), holes, strict=False):
        symbols |= dict.fromkeys(range(first, last)) | {first: slot}
    return tuple(symbol for symbol in symbols.values() if symbol is not None)


def chiangs_rules(source, target, links):
    linked_source, linked_target = ({link[side] for link in links} for side in (0, 1))
    tight = sorted(
        (start, end, low, high)
        for start, end, low, high in brute_force_blocks(source, target, links)
        if {start, end - 1} <= linked_source and {low, high - 1} <= linked_target
    )
    for start, end, low, high in tight:
        inner = [block for block in tight if start <= block[0] and block[1] <= end]
        for holes in (*combinations(inner, 1), *combinations(inner, 2)):
            left = with_slots(range(len(source)), start, end, [hole[:2] for hole in holes])
            are_apart = len(holes) == 1 or holes[0][1] < holes[1][0]
            if are_apart and len(left) <= 5 and linked_source & set(left):
                yield (
                    with_slots(source, start, end, [hole[:2] for hole in holes]),
                    with_slots(target, low, high, [hole[2:] for hole in holes]),
                    (start, end, low, high, holes),
                )


@pytest.mark.parametrize("dropped", [(), (0, 1)])
def test_hierarchical_rules_are_chiangs_that_occur_in_two_places(dropped):
    rows = random_rows(400, seed=5) + random_rows(200, seed=5)
    others = [
        [(*pair, {link for link in links if link[0] != at}) for *pair, links in rows]
        for at in dropped
    ]
    places = {
        (pair, *rule)
        for alignment in (rows, *others)
        for pair, row in enumerate(alignment)
        for rule in chiangs_rules(*row)
    }
    counts = Counter(place[1:3] for place in places)
    corpus = combined_corpus(rows, *others)
    rules, spans = extract_hierarchical(corpus, (WORDS, WORDS))
    for (_, target), [(start, end), *_] in zip(sides(rules), spans, strict=True):
        assert {*target} - {FIRST_SLOT, SECOND_SLOT} <= {*corpus.target.values[start:end]}
    gapped = {rule for rule in sides(rules) if FIRST_SLOT in rule[0]}
    assert gapped == {rule for rule, count in counts.items() if count > 1}
    assert any(SECOND_SLOT in source for source, _ in gapped)
