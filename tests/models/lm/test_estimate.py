import math
import random
from collections import Counter, defaultdict

import pytest

from motet_models.arrays.ragged import Ragged
from motet_models.arrays.vocabulary import BEGIN, END, Vocabulary
from motet_models.lm.arpa import write_arpa
from motet_models.lm.estimate import estimate_ngrams
from motet_models.lm.model import build_model, score_sentences
from tests.requirements import require_module

VOCABULARY = Vocabulary(f"w{number}" for number in range(200))
PREDICTED = [word for word in range(len(VOCABULARY)) if word != BEGIN]


def zipf_text(count, seed):
    generator, words = random.Random(seed), range(3, len(VOCABULARY))
    weights = [word**-2 for word in words]
    return [generator.choices(words, weights, k=generator.randrange(9)) for _ in range(count)]


def estimate(text, order, prune=False):
    return estimate_ngrams(Ragged.of(text), len(VOCABULARY), order, prune)


def textbook_model(text, order):
    """Chen and Goodman's recursion, on dictionaries."""
    seen = Counter()
    for sentence in text:
        padded = (BEGIN, *sentence, END)
        for end in range(2, len(padded) + 1):
            seen.update(padded[start:end] for start in range(max(end - order, 0), end))
    continuations = Counter(ngram[1:] for ngram in seen)
    following, having = defaultdict(dict), Counter()
    for ngram, count in seen.items():
        count = count if len(ngram) == order or ngram[0] == BEGIN else continuations[ngram]
        following[ngram[:-1]][ngram[-1]] = count
        having[len(ngram), count] += 1

    def discounts(length):
        n = [having[length, count] for count in range(5)]
        if all(n[1:4]):
            found = [k - (k + 1) * n[1] / (n[1] + 2 * n[2]) * n[k + 1] / n[k] for k in (1, 2, 3)]
            if min(found) > 0:
                return [0, *found]
        return [0, 0.5, 1, 1.5]

    def probability(context, word):
        lower = probability(context[1:], word) if context else 1 / len(PREDICTED)
        counts, discount = following[context], discounts(len(context) + 1)
        if not counts:
            return lower
        own = counts.get(word, 0)
        reserve = sum(discount[min(count, 3)] for count in counts.values())
        return (own - discount[min(own, 3)] + reserve * lower) / sum(counts.values())

    return probability


@pytest.mark.parametrize("order", [1, 2, 3, 5])
@pytest.mark.parametrize("sentences", [1, 4, 400])
def test_scores_follow_the_textbook_recursion(order, sentences):
    text, probes = zipf_text(sentences, seed=1), zipf_text(20, seed=2)
    probability = textbook_model(text, order)
    scores = score_sentences(build_model(estimate(text, order)), Ragged.of(probes))
    for probe, score in zip(probes, scores, strict=True):
        padded = (BEGIN, *probe, END)
        expected = sum(
            math.log(probability(padded[max(end + 1 - order, 0) : end], padded[end]))
            for end in range(1, len(padded))
        )
        assert score == pytest.approx(expected, abs=1e-4)


def test_pruning_leaves_out_the_long_ngrams_seen_once():
    text = zipf_text(300, seed=3)
    padded = [(BEGIN, *sentence, END) for sentence in text]
    seen = Counter(each[a:b] for each in padded for b in range(len(each) + 1) for a in range(b))
    kept = {(*words,) for ngrams in estimate(text, 5, True)[1:] for words in ngrams.words.tolist()}
    assert kept == {
        ngram for ngram, count in seen.items() if 1 < len(ngram) <= (5 if count > 1 else 3)
    }


@pytest.mark.parametrize("prune", [False, True])
@pytest.mark.parametrize("text", [zipf_text(300, seed=3), [[]], [[5]]])
def test_every_context_sums_to_one(text, prune):
    entries = {
        tuple(words): (logprob, backoff)
        for ngrams in estimate(text, 4, prune)
        for words, logprob, backoff in zip(*(column.tolist() for column in ngrams), strict=True)
    }

    def logprob(ngram):
        if ngram in entries:
            return entries[ngram][0]
        return entries.get(ngram[:-1], (0, 0))[1] + logprob(ngram[1:])

    for context in [(), *(ngram for ngram in entries if len(ngram) < 4)]:
        total = sum(math.exp(logprob((*context, word))) for word in PREDICTED)
        assert total == pytest.approx(1, abs=1e-5)


def test_kenlm_agrees_on_the_exported_file(tmp_path):
    kenlm = require_module("kenlm")
    orders = estimate(zipf_text(500, seed=4), 5)
    write_arpa(tmp_path / "lm.arpa", VOCABULARY, orders)
    theirs = kenlm.Model(str(tmp_path / "lm.arpa"))
    probes = [[VOCABULARY.words[word] for word in probe] for probe in zipf_text(200, seed=5)]
    probes.append(["w0", "unheard", "w1"])
    scores = score_sentences(build_model(orders), VOCABULARY.encode(probes))
    expected = [theirs.score(" ".join(probe)) * math.log(10) for probe in probes]
    assert scores.tolist() == pytest.approx(expected, abs=1e-3)
