"""Well-formed dependency structures, against the definitions of Shen, Xu and Weischedel (2008)."""

import random
from collections import Counter
from itertools import combinations

import numpy as np

from motet_models.arrays.ragged import Ragged
from motet_models.lm.estimate import train_ngram_model
from motet_models.rules.dependency import (
    LEFT_FLOATING,
    RIGHT_FLOATING,
    TOP,
    is_well_formed,
    rule_structures,
)
from motet_models.rules.hierarchical import extract_hierarchical
from motet_models.rules.ruleset import FIRST_SLOT
from motet_models.rules.table import (
    FIRST_EXTRACTED_RULE,
    build_grammar,
    for_every_rule,
    target_sides,
)
from tests.aligned import combined_corpus, random_rows
from tests.models.rules.test_gapped import WORDS, chiangs_rules, sides
from tests.random_trees import packed, random_heads


def category(heads, start, end):
    """TOP for a fixed span, the side of a floating one, or None."""
    head_of = {token: head for token, head in enumerate(heads) if head != token}
    span = range(start, end)
    from_outside = {head for token, head in head_of.items() if token not in span and head in span}
    tops = [token for token in span if head_of.get(token) not in span]
    if len(tops) == 1 and from_outside <= {*tops}:
        return TOP
    governors = {head_of.get(token) for token in tops}
    if len(governors) == 1 and None not in governors and not from_outside:
        return LEFT_FLOATING if governors.pop() >= end else RIGHT_FLOATING
    return None


def test_a_span_is_well_formed_if_it_is_fixed_or_floating():
    pick = random.Random(0)
    for heads in (random_heads(pick, pick.randint(1, 8)) for _ in range(200)):
        spans = [*combinations(range(len(heads) + 1), 2)]
        found = is_well_formed(packed([heads]), *np.array(spans).T.copy())
        assert found.tolist() == [category(heads, *span) is not None for span in spans]


def structure(heads, start, end, holes=()):
    """For each word or hole of a well-formed span, the place of its head, or its category."""
    inside = {token for hole in holes for token in range(*hole)}
    words = [(token, token + 1) for token in range(start, end) if token not in inside]
    symbols = [range(*span) for span in sorted([*words, *holes])]
    places = {token: place for place, symbol in enumerate(symbols) for token in symbol}
    return tuple(
        next(
            (places[heads[at]] for at in symbol if heads[at] in places and heads[at] not in symbol),
            category(heads, start, end),
        )
        for symbol in symbols
    )


def test_rules_with_gaps_are_well_formed_and_every_rule_has_its_structure():
    pick, rows = random.Random(1), random_rows(400, seed=5)
    rows += rows[:200]
    forest = [random_heads(pick, len(target)) for _, target, _ in rows]
    counts, structures, phrases = Counter(), set(), {}
    for row, heads in zip(rows, forest, strict=True):
        for source, target, (*_, low, high, holes) in chiangs_rules(*row):
            gaps = [hole[2:] for hole in holes]
            if all(category(heads, *span) for span in [(low, high), *gaps]):
                counts[source, target] += 1
                structures.add((target, structure(heads, low, high, gaps)))
        for start, end in combinations(range(len(heads) + 1), 2):
            found = category(heads, start, end) and structure(heads, start, end)
            phrases.setdefault(tuple(row[1][start:end]), Counter())[found] += 1

    corpus, trees = combined_corpus(rows), packed(forest)
    rules, examples = extract_hierarchical(corpus, (WORDS, WORDS), trees)
    gapped = {rule for rule in sides(rules) if FIRST_SLOT in rule[0]}
    assert gapped == {rule for rule, count in counts.items() if count > 1}

    table = build_grammar(rules, WORDS, train_ngram_model(corpus.target, len(WORDS), 2)).table
    heads, shares = rule_structures(table, corpus.target, trees, for_every_rule(table, examples))
    assert {LEFT_FLOATING, RIGHT_FLOATING} < {*heads.tolist()}
    heads = Ragged(heads, target_sides(table).offsets)
    for number, (_, target) in enumerate(sides(rules), FIRST_EXTRACTED_RULE):
        own = tuple(heads.row(number).tolist())
        if FIRST_SLOT in target:
            assert (target, own) in structures
            assert shares[number] == 0
        else:
            seen = phrases[target]
            assert abs(shares[number] - seen[None] / seen.total()) < 1e-6
            assert seen[own] == max((seen[each] for each in seen if each), default=0)
