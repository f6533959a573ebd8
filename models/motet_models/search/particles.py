"""Keeps a particle such as 吗 out of any sentence that asks no yes-or-no question.

The rule that brings it seldom sees the word that opens the question, so no rule feature can tell.
"""

from collections.abc import Sequence
from copy import copy

from motet_models.bundle import Bundle
from motet_models.rules.facts import masked
from motet_models.search.reordered import ReorderingSearcher
from motet_models.search.storage import particle_free_ranking
from motet_shared.languages import parse_pair
from motet_shared.meaning.comparison import MeaningComparer
from motet_shared.meaning.facts import POLAR
from motet_shared.nbest import NBest
from motet_shared.sentence import Sentence


class ParticleSearcher(ReorderingSearcher):
    """Searches such a sentence with a second ranking, if the model has one, without those rules."""

    def __init__(self, bundle: Bundle, system: str) -> None:
        super().__init__(bundle, system)
        self._language = MeaningComparer(*parse_pair(bundle.card.pair)).source
        self._particle_free: ParticleSearcher | None = None
        if ranking := particle_free_ranking(bundle, system, self._ranking):
            self._particle_free = copy(self)
            self._particle_free._ranking = ranking

    def search(
        self,
        sentences: Sequence[Sentence],
        nbest: int = 1,
        pop_limit: int | None = None,
        beam_threshold: float | None = None,
    ) -> list[NBest]:
        limits = nbest, pop_limit, beam_threshold
        if self._particle_free is None:
            return super().search(sentences, *limits)
        may_ask, lists = [*map(self._may_ask_yes_or_no, sentences)], {}
        for asks in set(may_ask):
            group = [each for each, flag in zip(sentences, may_ask, strict=True) if flag == asks]
            search = super().search if asks else self._particle_free.search
            lists[asks] = iter(search(group, *limits))
        return [next(lists[asks]) for asks in may_ask]

    def _may_ask_yes_or_no(self, sentence: Sentence) -> bool:
        text = self._language.separator.join(masked(sentence.tokens))
        return self._language.allows(self._language.plain(text), POLAR)
