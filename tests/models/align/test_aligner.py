from collections import defaultdict

import numpy as np
import pytest

from motet_models.align import aligner, grid, translations
from motet_models.align.aligner import align, reestimate
from motet_models.align.direction import expect
from motet_models.align.lexicon import NULL_WORD, translation_probability
from motet_models.align.translations import lexicon_of
from motet_models.arrays import parallel
from motet_models.arrays.compiled import kernel
from tests.aligned import planted


@kernel
def probability(lexicon, given, word):
    return translation_probability(lexicon, given, word)


@pytest.mark.parametrize("use_jumps", [False, True])
def test_em_never_lowers_the_likelihood(monkeypatch, use_jumps):
    """The theory covers neither priors, nor agreement, nor jumps normalised in each sentence."""
    monkeypatch.setattr(translations, "_UNSEEN_MASS", 1e-9)
    monkeypatch.setattr(aligner, "IBM1_ROUNDS", 0)
    _, grid, models, hmms = align(*planted(100)[:2])
    likelihoods = []
    for _ in range(12):
        models = [model._replace(jumps=hmm.jumps) for model, hmm in zip(models, hmms, strict=True)]
        likelihoods.append(
            [expect(each, grid.cells, 0, 100, use_jumps).likelihood for each in models]
        )
        models = reestimate(grid, models, use_jumps, agree=False)
    assert (np.diff(likelihoods, axis=0) > 0).all()


def test_lexicons_are_textbook_ibm1(monkeypatch):
    monkeypatch.setattr(translations, "_UNSEEN_MASS", 1e-9)
    source, target, _ = planted(40)
    alignment = align(source, target)
    for model in alignment.ibm1:
        lexicon, givens, words = lexicon_of(alignment.grid, model), model.given, model.emitted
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
