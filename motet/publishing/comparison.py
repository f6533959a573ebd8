"""Compares two models by BLEU, on sentences that neither has learnt, or that both have."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from motet.corpus import Example
from motet.metrics import bleu_metric
from motet.training_data.stored import StoredDev, StoredPairs, sample
from motet.translator import Translator
from motet_gateway.translation.strategies import own_best
from motet_models.bundle import Bundle, Draft
from motet_shared.bootstrap import Difference, bootstrap_difference
from motet_shared.languages import language, parse_pair
from motet_shared.text.parallel import tokenise_pairs

SAMPLE_SIZE = 500
"""The most sentences that are taken from one dev set."""
_LEARNT_SAMPLE_SIZE = 200


class Comparison(NamedTuple):
    sentences: int
    old: float
    new: float
    gain: Difference


class ComparedModel:
    """A model, and what it has learnt. No outside engine of it gets any text."""

    def __init__(self, model: Bundle) -> None:
        self._model, self._languages = model, parse_pair(model.card.pair)
        self.dev = StoredDev.of(model)
        self._translations: dict[str, str] = {}

    @cached_property
    def pairs(self) -> list[Example]:
        """Those that it learnt, less any with a placeholder, whose text may not be stored."""
        return [each.example for each in self._stored.everything if not each.has_placeholder]

    @property
    def pair_count(self) -> int:
        return len(self._stored.everything)

    def learnt(self, examples: Sequence[Example]) -> list[bool]:
        """A sentence counts as learnt with any other case, punctuation, numbers or names."""
        texts = [(example.source, example.references[0]) for example in examples]
        tokenised = tokenise_pairs(self._model.card.pair, texts)
        return [_key("".join(source)) in self._keys for source, _ in tokenised]

    def unseen(self, examples: Sequence[Example]) -> list[Example]:
        """Those that it has not learnt, or translated before it did."""
        return [
            example
            for example, is_learnt in zip(examples, self.learnt(examples), strict=True)
            if not is_learnt or example.source in self.dev.translations
        ]

    def translate_unseen(self, examples: Sequence[Example]) -> list[str]:
        earlier = self.dev.translations
        fresh = iter(self.translate([each for each in examples if each.source not in earlier]))
        return [
            earlier[each.source] if each.source in earlier else next(fresh) for each in examples
        ]

    def translate(self, examples: Sequence[Example]) -> list[str]:
        if texts := [each.source for each in examples if each.source not in self._translations]:
            with Translator(self._model) as translator:
                found = translator.translate(texts, *self._languages, own_best(self._model.card))
            self._translations.update(zip(texts, found, strict=True))
        return [self._translations[each.source] for each in examples]

    def bleu(self, examples: Sequence[Example]) -> float:
        metric = bleu_metric(language(self._languages[1]), [each.references for each in examples])
        return metric.score(metric.statistics(self.translate_unseen(examples)).sum(axis=0))

    @cached_property
    def _stored(self) -> StoredPairs:
        return StoredPairs.of(self._model) or StoredPairs([], [])

    @cached_property
    def _keys(self) -> set[str]:
        return {_key(each.source_tokens) for each in self._stored.everything}


def record_dev(draft: Draft, dev: Sequence[Example], learnt_later: Sequence[Example]) -> None:
    """Stores the dev set, and translates a sample of it while the model has yet to learn it."""
    later = {example.source for example in learnt_later}
    chosen = [example for example in sample(dev, SAMPLE_SIZE) if example.source in later]
    translations = zip(chosen, ComparedModel(draft).translate(chosen), strict=True)
    StoredDev([*dev], {example.source: text for example, text in translations}).save(draft)


def compare_on_unseen(
    old: ComparedModel, new: ComparedModel, dev: Sequence[Example], target: str
) -> Comparison | None:
    """On `dev` and on both models' own dev sets."""
    sets = (sample(each, SAMPLE_SIZE) for each in (old.dev.examples, new.dev.examples, dev))
    distinct = {example.source: example for examples in sets for example in examples}
    fair = old.unseen(new.unseen([*distinct.values()]))
    return _compare(target, fair, old.translate_unseen(fair), new.translate_unseen(fair))


def compare_on_learnt(old: ComparedModel, new: ComparedModel, target: str) -> Comparison | None:
    """Against the pairs of the version in use, since a new one repeats its own, however wrong."""
    candidates = sample(old.pairs, _LEARNT_SAMPLE_SIZE)
    flags = zip(candidates, old.learnt(candidates), new.learnt(candidates), strict=True)
    fair = [example for example, *learnt in flags if all(learnt)]
    return _compare(target, fair, old.translate(fair), new.translate(fair))


def _compare(
    target: str, examples: Sequence[Example], old: Sequence[str], new: Sequence[str]
) -> Comparison | None:
    if not examples:
        return None
    metric = bleu_metric(language(target), [example.references for example in examples])
    before, after = metric.statistics(old), metric.statistics(new)
    scores = metric.score(before.sum(axis=0)), metric.score(after.sum(axis=0))
    return Comparison(len(examples), *scores, bootstrap_difference(before, after, metric.score))


def _key(tokens: str) -> str:
    return "".join(filter(str.isalnum, tokens.casefold()))
