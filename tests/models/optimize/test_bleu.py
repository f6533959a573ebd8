import random

import pytest
from sacrebleu.metrics import BLEU

from motet_models.optimize.bleu import REFERENCE_LENGTH, bleu_statistics, corpus_bleu, whole_texts


def spelled(groups):
    return whole_texts([[text.replace(" ", "  ") for text in group] for group in groups])


@pytest.mark.parametrize("seed", range(40))
def test_agrees_with_sacrebleu(seed):
    rng = random.Random(seed)
    size, reference_count = rng.randint(1, 6), rng.randint(1, 4)

    def text():
        return " ".join(rng.choices(["a", "b", "ab", "好"], k=rng.randint(0, 9)))

    hypotheses = [text() for _ in range(size)]
    references = [[text() for _ in range(reference_count)] for _ in range(size)]
    expected = BLEU(tokenize="none").corpus_score(hypotheses, list(zip(*references, strict=True)))

    statistics = bleu_statistics(spelled([[one] for one in hypotheses]), spelled(references))
    assert statistics.sum(axis=0).tolist() == [
        expected.sys_len,
        expected.ref_len,
        *expected.counts,
        *expected.totals,
    ]
    assert corpus_bleu(statistics) == pytest.approx(expected.score)


@pytest.mark.parametrize(("shortest", "lengths"), [(False, [3, 1]), (True, [1, 1])])
def test_reference_length(shortest, lengths):
    hypotheses, references = [["a b c d", "a b"]], [["a b c", "a b c d e", "a"]]
    statistics = bleu_statistics(spelled(hypotheses), spelled(references), shortest)
    assert statistics[:, REFERENCE_LENGTH].tolist() == lengths
