import math
from collections import Counter, defaultdict
from statistics import mean

import numpy as np
import pytest

from motet_models.arrays.vocabulary import Vocabulary
from motet_models.rules.phrases import extract_phrases
from motet_models.rules.ruleset import JUMP, MONOTONE, SWAP
from tests.aligned import brute_force_blocks, combined_corpus, random_rows

WORDS = Vocabulary(["a", "b", "c", "d", "e", "<num>", "<link>"])


def extract(rows, *realigned, **options):
    """The rule set, and the row of each (source, target)."""
    rules = extract_phrases(combined_corpus(rows, *realigned), WORDS, WORDS, **options)
    sides = [
        (tuple(rules.sources.row(row).tolist()), tuple(rules.targets.row(row).tolist()))
        for row in range(len(rules.features))
    ]
    assert len(set(sides)) == len(sides)
    return rules, {pair: row for row, pair in enumerate(sides)}


def ids(text):
    return tuple(WORDS.ids(text.split()))


def occurrences(rows):
    for source, target, links in rows:
        for start, end, low, high in brute_force_blocks(source, target, links):
            inner = {(i - start, j - low) for i, j in links if start <= i < end}
            yield tuple(source[start:end]), tuple(target[low:high]), inner


def mirrored(rows):
    return [(target, source, {(j, i) for i, j in links}) for source, target, links in rows]


def textbook_forward_scores(rows):
    """Kneser-Ney p(target | source), and Koehn's lexical weight for each inner alignment."""
    joint, totals = Counter(), Counter()
    for source, target, links in rows:
        pairs = [(source[i], target[j]) for i, j in links]
        pairs += [(None, w) for j, w in enumerate(target) if all(j != link[1] for link in links)]
        pairs += [(w, None) for i, w in enumerate(source) if all(i != link[0] for link in links)]
        joint.update(pairs)
        totals.update(given for given, _ in pairs)
    counts, lexical = Counter(), defaultdict(list)
    for source, target, links in occurrences(rows):
        counts[source, target] += 1
        givens = [[source[i] for i, j in links if j == k] or [None] for k in range(len(target))]
        terms = (
            mean(joint[given, word] / totals[given] for given in linked)
            for word, linked in zip(target, givens, strict=True)
        )
        lexical[source, target].append(sum(map(math.log, terms)))

    n = Counter(counts.values())
    discount = {k: k - (k + 1) * n[1] / (n[1] + 2 * n[2]) * n[k + 1] / n[k] for k in (1, 2, 3)}
    seen, reserve, partners = Counter(), Counter(), Counter(target for _, target in counts)
    for (source, _), count in counts.items():
        seen[source] += count
        reserve[source] += discount[min(count, 3)]
    phrase = {
        (s, t): (c - discount[min(c, 3)] + reserve[s] * partners[t] / len(counts)) / seen[s]
        for (s, t), c in counts.items()
    }
    return phrase, lexical


def test_rules_and_scores_follow_their_definitions():
    rows = random_rows(300, seed=3)
    rules, row_of = extract(rows)
    forward, lexical_forward = textbook_forward_scores(rows)
    backward, lexical_backward = textbook_forward_scores(mirrored(rows))
    assert row_of.keys() == forward.keys()
    for (source, target), row in row_of.items():
        scores = dict(zip(rules.names, rules.features[row].tolist(), strict=True))
        assert scores["phrase-forward"] == pytest.approx(math.log(forward[source, target]))
        assert scores["phrase-backward"] == pytest.approx(math.log(backward[target, source]))
        for score, allowed in (
            (scores["lexical-forward"], lexical_forward[source, target]),
            (scores["lexical-backward"], lexical_backward[target, source]),
        ):
            assert min(abs(score - value) for value in allowed) < 1e-4
    np.testing.assert_allclose(np.exp(rules.reordering).reshape(-1, 3).sum(axis=1), 1, rtol=1e-5)


def test_orientations_of_a_worked_sentence():
    rules, row_of = extract(
        [(ids("a b c d"), ids("a c b d"), {(0, 0), (1, 2), (2, 1), (3, 3)})] * 9
    )
    likeliest = rules.reordering.reshape(-1, 2, 3).argmax(axis=2).tolist()
    assert likeliest[row_of[ids("a"), ids("a")]] == [MONOTONE, MONOTONE]
    assert likeliest[row_of[ids("c"), ids("c")]] == [JUMP, SWAP]
    assert likeliest[row_of[ids("b"), ids("b")]] == [SWAP, JUMP]
    assert likeliest[row_of[ids("b c"), ids("c b")]] == [MONOTONE, MONOTONE]


def test_placeholders_stay_only_with_their_twins():
    rules, row_of = extract(
        [
            (ids("a <num> b <num>"), ids("<num> a <num>"), {(0, 1), (0, 2), (1, 2), (3, 0)}),
            (ids("c <num>"), ids("c <link>"), {(0, 0), (1, 1)}),
            (ids("d <link>"), ids("d <link>"), {(0, 0)}),
            (ids("<num> e"), ids("<num> <num>"), {(0, 0), (0, 1)}),
        ]
    )
    for source, target in row_of:
        assert Counter(w for w in source if w > 7) == Counter(w for w in target if w > 7)
        assert ids("<link>")[0] not in source
    start = rules.targets.offsets[row_of[ids("a <num> b <num>"), ids("<num> a <num>")]]
    assert rules.links[start : start + 3].tolist() == [3, 0, 1]


def test_a_corpus_without_links_gives_no_rules():
    assert extract([(ids("a"), ids("b"), set())])[1] == {}


def test_several_alignments_count_a_block_once_and_vote_on_it():
    pair = ids("a b"), ids("c d")
    rules, row_of = extract([(*pair, {(0, 0), (1, 1)})], [(*pair, {(0, 1), (1, 0)})])
    assert rules.names[4:] == ("agreement",)
    assert rules.features[row_of[pair], 4] == pytest.approx(math.log(2))
    assert rules.features[row_of[ids("a"), ids("d")], 4] == 0


def test_the_budget_drops_the_longest_phrases_that_occur_once():
    diagonal = {(0, 0), (1, 1), (2, 2)}
    rows = [(ids(text), ids(text), diagonal) for text in ("a b c", "a b c", "a d e")]
    sources = {source for source, _ in extract(rows, budget=17)[1]}
    assert {ids("a b c"), ids("d e"), ids("e")} <= sources
    assert ids("a d e") not in sources


def test_a_tighter_budget_also_drops_rare_translations_of_common_phrases():
    diagonal = {(0, 0), (1, 1)}
    rows = [(ids("a b"), ids(text), diagonal) for text in ("a b", "a b", "a c")]
    assert (ids("a b"), ids("a c")) in extract(rows, budget=9)[1]
    pairs = extract(rows, budget=8)[1]
    assert (ids("a b"), ids("a c")) not in pairs
    assert {(ids("a b"), ids("a b")), (ids("b"), ids("c"))} <= set(pairs)
