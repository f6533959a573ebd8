import random
from collections import defaultdict

import numpy as np
import pytest

from motet_models.align import aligner, grid, translations
from motet_models.align.aligner import align
from motet_models.align.lexicon import NULL_WORD, translation_probability
from motet_models.arrays import parallel
from motet_models.arrays.compiled import kernel
from motet_models.arrays.ragged import Ragged

PARTICLE, DOUBLED, SECOND_HALF = 200, 7, 201


@kernel
def probability(lexicon, given, word):
    return translation_probability(lexicon, given, word)


def planted(count):
    """Word w is w + 100, with local swaps, a word that gives two, and a particle from nowhere."""
    generator = random.Random(0)
    sources, targets, links = [], [], set()
    for sentence in range(count):
        source = generator.choices(range(3, 60), k=generator.randint(2, 12))
        order = sorted(range(len(source)), key=lambda place: place + generator.uniform(0, 1.5))
        target = []
        for position in order:
            if generator.random() < 0.1:
                target.append(PARTICLE)
            for word in [source[position] + 100, *[SECOND_HALF] * (source[position] == DOUBLED)]:
                links.add((sentence, position, len(target)))
                target.append(word)
        sources.append(source)
        targets.append(target)
    return Ragged.of(sources), Ragged.of(targets), links


def test_it_recovers_a_planted_alignment():
    source, target, expected = planted(600)
    links = align(source, target).corpus.links
    found = {(row, *link) for row in range(600) for link in links.row(row).reshape(-1, 2).tolist()}
    assert len(found & expected) > 0.98 * len(expected)
    assert len(found & expected) > 0.93 * len(found)


def test_lexicons_are_textbook_ibm1(monkeypatch):
    monkeypatch.setattr(translations, "_UNSEEN_MASS", 1e-9)
    source, target, _ = planted(40)
    alignment = align(source, target)
    for lexicon, givens, words in (
        (alignment.forward, source, target),
        (alignment.backward, target, source),
    ):
        table = defaultdict(lambda: 1.0)
        for _ in range(aligner.IBM1_ROUNDS):
            counts, totals = defaultdict(float), defaultdict(float)
            for row in range(40):
                candidates = [NULL_WORD, *givens.row(row).tolist()]
                for word in words.row(row).tolist():
                    total = sum(table[given, word] for given in candidates)
                    for given in candidates:
                        counts[given, word] += table[given, word] / total
                        totals[given] += table[given, word] / total
            table = {pair: count / totals[pair[0]] for pair, count in counts.items()}
        found = [probability(lexicon, *pair) for pair in table]
        assert found == pytest.approx(list(table.values()), abs=2e-4)


def test_cores_and_batches_change_nothing(monkeypatch):
    source, target, _ = planted(300)
    results = []
    for cores, cells in ((1, 10**6), (5, 300)):
        monkeypatch.setattr(parallel, "core_count", lambda cores=cores: cores)
        monkeypatch.setattr(grid, "_BATCH_CELLS", cells)
        results.append(align(source, target))
    np.testing.assert_equal(*results)


def test_empty_sentences_get_no_links():
    links = align(Ragged.of([[3], [], [4], []]), Ragged.of([[3], [4], [], []])).corpus.links
    assert links.lengths.tolist()[1:] == [0, 0, 0]
