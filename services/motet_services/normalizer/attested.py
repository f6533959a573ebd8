"""Gives a sentence of the training corpus its translation there, unless that is clearly wrong."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from motet_models.arrays.types import Doubles
from motet_models.bundle import Bundle
from motet_models.memory.hints import HintMaker
from motet_models.parts import BACKWARD_LEXICON, FORWARD_LEXICON
from motet_models.rescore.attested import AttestedTranslations
from motet_models.rescore.bilingual import BilingualBatch
from motet_models.rescore.ibm1 import ibm1_backward, ibm1_forward
from motet_models.rescore.neighbours import NEIGHBOURS
from motet_services.normalizer.meaning import MeaningChecker
from motet_shared.meaning.contracts import CheckedList
from motet_shared.nbest import NBest, merge
from motet_shared.sentence import Sentence
from motet_shared.symbols import is_placeholder, marker

CORPUS_PARTS = (NEIGHBOURS, FORWARD_LEXICON, BACKWARD_LEXICON)

_MISALIGNED_NATS = 6.0
"""How much worse than the systems' answer a word of a misaligned pair fits, by IBM 1 both ways."""
_SLIP_WORDS = 3
"""A fault counts if the answer without it differs by no more words. Else the wording is free."""
_MOST_VARIANTS = 10
_MEMORY_RELEVANCE = 0.6
"""A memory with a match as near as this has the last word."""

Words = tuple[str, ...]


class CorpusPreference:
    def __init__(self, bundle: Bundle, checker: MeaningChecker) -> None:
        self._bundle, self._checker = bundle, checker
        self._attested, self._linker = AttestedTranslations(bundle), HintMaker(bundle)
        self._fits(Sentence(("",)), [("",)])  # loads its kernels before a sentence needs them

    def apply(
        self, sentences: Sequence[Sentence], answers: list[CheckedList], keep: int
    ) -> list[CheckedList]:
        """The answers, each led by the corpus's translation if there is one to believe."""
        for at, found in self._attested.find([each.tokens for each in sentences]).items():
            hints = sentences[at].memory
            if not (hints and hints.relevances.max() > _MEMORY_RELEVANCE):
                answers[at] = self._preferred(sentences[at], answers[at], found, keep)
        return answers

    def _preferred(
        self, sentence: Sentence, answer: CheckedList, found: Sequence[Words], keep: int
    ) -> CheckedList:
        own = tuple(answer.nbest.hypothesis(0))
        counts = Counter(filter(None, (_with_markers(sentence, each) for each in found)))
        if own in counts:
            return replace(answer, penalty=0)
        variants = [each for each, _ in counts.most_common(_MOST_VARIANTS)]
        own_fit, *fits = self._fits(sentence, [own, *variants])
        believed = [
            v for v, fit in zip(variants, fits, strict=True) if fit > own_fit - _MISALIGNED_NATS
        ]
        for words in sorted(believed, key=lambda each: (-counts[each], _distance(each, own))):
            nbest = NBest.of([words], links=[self._linker.links(sentence.tokens, words)])
            checked = self._checker.check(sentence, nbest, 1)
            if checked.penalty <= answer.penalty or _distance(words, own) > _SLIP_WORDS:
                listed, _ = merge([nbest, answer.nbest], features=False)
                return CheckedList(listed.head(keep), checked.warnings)
        return answer

    def _fits(self, sentence: Sentence, hypotheses: Sequence[Words]) -> Doubles:
        batch = BilingualBatch(self._bundle, [sentence], [NBest.of(hypotheses)])
        forward = ibm1_forward(batch) / np.maximum(batch.lengths, 1)
        fits: Doubles = forward + ibm1_backward(batch) / len(sentence.tokens)
        return fits


def _with_markers(sentence: Sentence, words: Words) -> Words | None:
    """None if two spans are of one kind, since the corpus does not keep which went where."""
    markers = {sentence.tokens[span.position]: marker(span.position) for span in sentence.spans}
    is_clear = len(markers) == len(sentence.spans)
    if is_clear and sorted(filter(is_placeholder, words)) == sorted(markers):
        return tuple(markers.get(word, word) for word in words)
    return None


def _distance(first: Words, second: Words) -> int:
    """How many words only one of them has."""
    own, other = Counter(first), Counter(second)
    return (own - other).total() + (other - own).total()
