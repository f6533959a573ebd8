"""Metrics as statistics that add up over sentences, so that a test set can be resampled."""

from collections import Counter
from collections.abc import Sequence
from itertools import zip_longest
from math import exp, log, log2
from typing import Any

import numpy as np
from sacrebleu.metrics import BLEU, CHRF, TER

from motet_models.arrays.types import Doubles, Ints, frozen
from motet_models.combine.aligners.ter import count_edits
from motet_shared.languages import Language

References = Sequence[Sequence[str]]
"""The references of each sentence."""


def standard_metrics(
    target: Language, references: References
) -> "dict[str, SacreBleuMetric | Nist]":
    streams = list(zip_longest(*references))
    by_character = not target.spaced
    return {
        "BLEU": bleu_metric(target, references),
        "cased BLEU": bleu_metric(target, references, lowercase=False),
        "chrF": SacreBleuMetric(CHRF(references=streams)),
        "TER": Ter(TER(by_character, asian_support=by_character, references=streams), references),
        "NIST": Nist(target.bleu_tokenizer, references),
    }


def bleu_metric(
    target: Language, references: References, lowercase: bool = True
) -> "SacreBleuMetric":
    streams = list(zip_longest(*references))
    return SacreBleuMetric(
        BLEU(lowercase, force=True, tokenize=target.bleu_tokenizer, references=streams)
    )


class SacreBleuMetric:
    """Calls two private methods of sacreBLEU, so pyproject.toml bounds its version."""

    def __init__(self, metric: Any) -> None:
        self._metric = metric
        self.signature = str(metric.get_signature())

    def statistics(self, translations: Sequence[str]) -> Doubles:
        """A row for each sentence."""
        return np.array(self._metric._extract_corpus_statistics(translations, None), np.float64)

    def score(self, totals: Doubles) -> float:
        return float(self._metric._compute_score_from_stats(totals.tolist()).score)


class Ter(SacreBleuMetric):
    """sacreBLEU's TER, with the edits counted by the compiled aligner."""

    def __init__(self, metric: Any, references: References) -> None:
        super().__init__(metric)
        self._ids: dict[str, int] = {}
        self._references = [[*map(self._encode, texts)] for texts in references]

    def statistics(self, translations: Sequence[str]) -> Doubles:
        rows = []
        for text, references in zip(translations, self._references, strict=True):
            words = self._encode(text)
            edits = min(count_edits(words, one, np.empty_like(words)) for one in references)
            rows.append((edits, sum(map(len, references)) / len(references)))
        return np.array(rows, np.float64)

    def _encode(self, text: str) -> Ints:
        words = self._metric.tokenizer(text.rstrip()).split()
        return frozen(np.array([self._ids.setdefault(w, len(self._ids)) for w in words], np.int32))


class Nist:
    """Matched n-grams, each worth the information that it carries (Doddington 2002)."""

    _ORDERS = 5
    _BREVITY = log(0.5) / log(1.5) ** 2
    """Two thirds of the references' length halves the score."""

    def __init__(self, tokenizer: str, references: References) -> None:
        self._tokenize = BLEU(tokenize=tokenizer).tokenizer
        self.signature = f"n:{self._ORDERS}|case:lc|tok:{tokenizer}|length:mean"
        self._counts: Counter[tuple[str, ...]] = Counter()
        self._allowed: list[Counter[tuple[str, ...]]] = []
        self._lengths: list[float] = []
        for texts in references:
            allowed: Counter[tuple[str, ...]] = Counter()
            sentences = [*map(self._words, texts)]
            for ngrams in map(self._ngrams, sentences):
                self._counts.update(ngrams)
                allowed |= ngrams
            self._counts[()] += sum(map(len, sentences))
            self._allowed.append(allowed)
            self._lengths.append(sum(map(len, sentences)) / len(sentences))

    def statistics(self, translations: Sequence[str]) -> Doubles:
        """The information matched in each order, the n-grams of each, the references' length."""
        rows = []
        for text, allowed, length in zip(translations, self._allowed, self._lengths, strict=True):
            words, matched = self._words(text), [0.0] * self._ORDERS
            for ngram, count in (self._ngrams(words) & allowed).items():
                information = log2(self._counts[ngram[:-1]] / self._counts[ngram])
                matched[len(ngram) - 1] += count * information
            rows.append([*matched, *(max(len(words) - n, 0) for n in range(self._ORDERS)), length])
        return np.array(rows)

    def score(self, totals: Doubles) -> float:
        matched, counts = totals[:-1].reshape(2, self._ORDERS)
        if not (counts[0] and totals[-1]):
            return 0.0
        brevity = exp(self._BREVITY * log(min(counts[0] / totals[-1], 1)) ** 2)
        return float((matched / counts.clip(1)).sum() * brevity)

    def _words(self, text: str) -> tuple[str, ...]:
        return tuple(self._tokenize(text.lower()).split())

    def _ngrams(self, words: tuple[str, ...]) -> Counter[tuple[str, ...]]:
        orders = range(1, self._ORDERS + 1)
        return Counter(words[at : at + n] for n in orders for at in range(len(words) - n + 1))
