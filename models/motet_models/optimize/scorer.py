"""Scores n-best lists against the references of a dev set, as sacreBLEU would once finished."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from motet_models.arrays.parallel import map_on_cores
from motet_models.arrays.ragged import Ragged, offsets_of
from motet_models.arrays.types import Floats
from motet_models.optimize.bleu import (
    Texts,
    bleu_statistics,
    corpus_bleu,
    pack_spellings,
    whole_texts,
)
from motet_models.optimize.metric_tokenizer import BREAK, MetricTokenizer
from motet_models.rescore.batch import NBestBatch
from motet_shared.nbest import NBest
from motet_shared.sentence import Sentence

_LISTS_A_JOB = 128


class DevSetScorer:
    """Each example is one or more sentences, and has references for them as a whole.

    Methods take one list for each of `sentences`, which are those of all examples in order.
    """

    def __init__(
        self,
        examples: Sequence[Sequence[Sentence]],
        references: Sequence[Sequence[str]],
        tokenizer: MetricTokenizer,
        shortest: bool = False,
    ) -> None:
        self._given = examples, references
        self.sentences = [sentence for example in examples for sentence in example]
        self._sizes = np.array([len(example) for example in examples], np.int64)
        self._spans = list(pairwise(offsets_of(self._sizes).tolist()))
        self._owners = np.arange(len(examples)).repeat(self._sizes)
        self._references = [[*map(tokenizer.text, texts)] for texts in references]
        self._tokenizer = tokenizer
        self._shortest = shortest

    def __len__(self) -> int:
        """How many examples there are."""
        return len(self._spans)

    def head(self, count: int) -> "DevSetScorer":
        """A scorer of the first `count` examples."""
        examples, references = self._given
        return DevSetScorer(examples[:count], references[:count], self._tokenizer, self._shortest)

    def bleu(self, lists: Sequence[NBest]) -> float:
        """The corpus BLEU of the first hypothesis of each list."""
        return corpus_bleu(self.first_statistics(lists))

    def first_statistics(self, lists: Sequence[NBest]) -> Floats:
        """A row for each example, as the first hypotheses translate it."""
        return self._example_statistics(self._spell_firsts(lists))

    def statistics(self, lists: Sequence[NBest], context: Sequence[NBest]) -> Floats:
        """A row for every hypothesis, such that one row from each list sums to the corpus's.

        A hypothesis is scored among the first hypotheses that `context` has for its example's other
        sentences. Rows are comparable if their context is the same, and the sum is exact as long as
        no more than one sentence of an example departs from it.
        """
        firsts = self._spell_firsts(context)
        frames = [
            ("".join(firsts[start:index]), BREAK + "".join(firsts[index + 1 : end]))
            for start, end in self._spans
            for index in range(start, end)
        ]

        def score(start: int) -> Floats:
            job = slice(start, start + _LISTS_A_JOB)
            hypotheses = self._framed(self.sentences[job], lists[job], frames[job])
            references = whole_texts([self._references[owner] for owner in self._owners[job]])
            return bleu_statistics(hypotheses, references, self._shortest)

        statistics = np.concatenate(map_on_cores(score, range(0, len(lists), _LISTS_A_JOB)))
        # Every sentence has now counted its whole example, which must count once in all.
        surplus = self._example_statistics(firsts) * (1 - 1 / self._sizes.clip(1))[:, None]
        statistics -= surplus.astype(np.float32)[self._owners].repeat([*map(len, lists)], axis=0)
        return statistics

    def _spell_firsts(self, lists: Sequence[NBest]) -> list[str]:
        spelled = map(self._tokenizer.words, self.sentences, lists)
        return [
            "".join([words[token] for token in one.tokens[: one.offsets[1]].tolist()]) + BREAK
            for words, one in zip(spelled, lists, strict=True)
        ]

    def _example_statistics(self, firsts: Sequence[str]) -> Floats:
        joined = whole_texts([["".join(firsts[start:end])] for start, end in self._spans])
        return bleu_statistics(joined, whole_texts(self._references), self._shortest)

    def _framed(
        self, sentences: Sequence[Sentence], lists: Sequence[NBest], frames: list[tuple[str, str]]
    ) -> Texts:
        """Every hypothesis between two more words: all that comes before it, and all after."""
        spellings = [
            [*frame, *self._tokenizer.words(sentence, one)]
            for sentence, one, frame in zip(sentences, lists, frames, strict=True)
        ]
        batch = NBestBatch(lists)
        befores = offsets_of([*map(len, spellings)]).astype(np.int32)[batch.owners]
        tokens, offsets = batch.hypotheses
        edges = np.column_stack((offsets[:-1], offsets[1:])).ravel()
        frame_words = np.column_stack((befores, befores + 1)).ravel()
        words = np.insert(tokens + (befores + 2).repeat(batch.lengths), edges, frame_words)
        rows = Ragged(words, offsets + 2 * np.arange(len(offsets)))
        letters = pack_spellings([word for one in spellings for word in one])
        return Texts(letters, rows, batch.bounds)
