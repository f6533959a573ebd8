from collections import Counter, defaultdict

import numpy as np
import pytest

from motet_models.arrays.vocabulary import Vocabulary
from motet_models.rules import pruning
from motet_models.rules.hierarchical import extract_hierarchical
from motet_models.rules.phrases import extract_phrases
from tests.aligned import brute_force_blocks, combined_corpus, random_rows

WORDS = Vocabulary("abcdefghij")
ROWS = random_rows(150, seed=1)


def rows_by_sides(rules):
    sides = ([*map(tuple, WORDS.decode(side))] for side in (rules.sources, rules.targets))
    return {pair: row for row, pair in enumerate(zip(*sides, strict=True))}


def phrases(*alignments, prune):
    rules = extract_phrases(combined_corpus(*alignments), WORDS, WORDS, prune=prune)
    return rules, rows_by_sides(rules)


def straight(*texts):
    return [(ids := WORDS.ids(text), ids, {(at, at) for at in range(len(text))}) for text in texts]


def test_a_phrase_stays_if_it_recurs_or_is_the_best_of_a_source_that_may(monkeypatch):
    monkeypatch.setattr(pruning, "MOST_TRANSLATIONS", 10_000)
    rows = [([*map(WORDS.words.__getitem__, side)] for side in row[:2]) for row in ROWS]
    pairs, ngrams = defaultdict(set), Counter()
    for number, ((source, target), (*_, links)) in enumerate(zip(rows, ROWS, strict=True)):
        ngrams.update(tuple(source[a:b]) for b in range(len(source) + 1) for a in range(b))
        for start, end, low, high in brute_force_blocks(source, target, links):
            pairs[tuple(source[start:end]), tuple(target[low:high])].add(number)
    expected = {
        (source, target)
        for (source, target), found in pairs.items()
        if len(found) > 1 or len(source) < 3 or min(ngrams[source[1:]], ngrams[source[:-1]]) > 1
    }
    assert phrases(ROWS, prune=True)[1].keys() == expected
    assert len(expected) < 0.9 * len(pairs)


def test_the_rules_that_stay_keep_their_scores():
    (whole, rows), (pruned, kept) = (phrases(ROWS, prune=prune) for prune in (False, True))
    origins = [rows[sides] for sides in kept]
    assert np.array_equal(pruned.features, whole.features[origins])
    assert pruned.reordering == pytest.approx(whole.reordering[origins], abs=1 / 32)
    assert {source for source, _ in rows if len(source) < 3} <= {source for source, _ in kept}
    assert max(Counter(source for source, _ in kept).values()) == pruning.MOST_TRANSLATIONS


def test_a_rare_phrase_that_one_alignment_alone_has_gives_way_to_a_better_one():
    rows = straight("abc")
    other = [(*rows[0][:2], {(0, 0), (1, 1), (1, 2)})]
    doubtful = tuple("ab"), tuple("abc")
    assert doubtful in phrases(rows, rows, other, prune=False)[1]
    kept = phrases(rows, rows, other, prune=True)[1]
    assert doubtful not in kept
    assert (tuple("ab"), tuple("ab")) in kept


@pytest.mark.parametrize(("texts", "stays"), [(["abc"], False), (["abc", "ade"], True)])
def test_a_rule_with_gaps_needs_two_sentence_pairs(texts, stays):
    def has_gaps(prune):
        corpus = combined_corpus(straight(*texts))
        rules = extract_hierarchical(corpus, (WORDS, WORDS), prune=prune).rules
        return (rules.sources.values < 0).any()

    assert has_gaps(prune=False)
    assert has_gaps(prune=True) == stays
