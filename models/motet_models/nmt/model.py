"""Beam search and scoring, on texts."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from ctranslate2 import Translator

from motet_models.arrays.parallel import core_count
from motet_models.nmt.guards import is_plausible, length_bounds
from motet_models.nmt.placeholders import PLACEHOLDER, all_placeholders
from motet_models.nmt.settings import NmtSettings
from motet_models.nmt.subwords import load_subwords
from motet_shared.nbest import ScoredText

_BATCH = 32
_SMALLEST_SCORED_BATCH = 4
_CLAUSE_END = re.compile(r"[，；：、]|[,;:] ")
_BREAK = re.compile(rf"{PLACEHOLDER.pattern}| |[^ -~]")


class Likelihood(NamedTuple):
    logprob: float
    subwords: int


class NmtModel:
    """Threads can share it. Each batch takes one core."""

    def __init__(self, folder: Path, settings: NmtSettings, is_spaced: bool) -> None:
        self._settings, self._space = settings, " " * is_spaced
        self.source, self.target = load_subwords(folder, "source"), load_subwords(folder, "target")
        self._translator = Translator(
            str(folder), compute_type="auto", inter_threads=core_count(), intra_threads=1
        )

    def translate(self, texts: Sequence[str]) -> list[list[ScoredText]]:
        """Each text's plausible translations, best first, of which there is at least one."""
        sources = [*map(self._split_source, texts)]
        fits = [at for at, each in enumerate(sources) if len(each) <= self._settings.longest_source]
        found = dict(zip(fits, self._search([sources[at] for at in fits]), strict=True))
        return [
            found.get(at) or [self._recover(text, sources[at])] for at, text in enumerate(texts)
        ]

    def likelihoods(self, pairs: Sequence[tuple[str, Sequence[str]]]) -> list[list[Likelihood]]:
        """Of each translation of each source. A pair too long for the model gets zeros."""
        settings, sources, targets = self._settings, [], []
        for text, translations in pairs:
            source = self._split_source(text)
            is_too_long = len(source) > settings.longest_source
            longest = length_bounds(len(source), settings.length_ratio).stop
            for translation in translations:
                target = [*settings.target_start, *self.target.split(translation)[:longest]]
                sources.append([] if is_too_long else self._framed(source))
                targets.append(target)
        # Even one sentence's list is spread over the cores.
        batch = min(max(-(-len(sources) // core_count()), _SMALLEST_SCORED_BATCH), _BATCH)
        results = iter(self._translator.score_batch(sources, targets, max_batch_size=batch))
        rows = (
            (next(results).log_probs[len(settings.target_start) :] for _ in translations)
            for _, translations in pairs
        )
        return [[Likelihood(sum(each), len(each)) for each in row] for row in rows]

    def _split_source(self, text: str) -> list[str]:
        return self.source.split(text if self._settings.is_cased else text.lower())

    def _framed(self, source: Sequence[str]) -> list[str]:
        return [*self._settings.source_start, *source, *self._settings.source_end]

    def _search(self, sources: Sequence[list[str]], **constraints: Any) -> list[list[ScoredText]]:
        """The hypotheses that pass the guards or, under `constraints`, all."""
        settings, start = self._settings, list(self._settings.target_start)
        order = sorted(range(len(sources)), key=lambda at: len(sources[at]))
        pending: dict[int, Any] = {}
        for first in range(0, len(order), _BATCH):
            rows = order[first : first + _BATCH]
            bounds = length_bounds(len(sources[rows[-1]]), settings.length_ratio)
            results = self._translator.translate_batch(
                [self._framed(sources[at]) for at in rows],
                [start] * len(rows) if start else None,
                beam_size=settings.beam,
                num_hypotheses=settings.beam,
                max_decoding_length=len(start) + bounds.stop,
                disable_unk=True,
                return_scores=True,
                asynchronous=True,
                **constraints,
            )
            pending |= dict(zip(rows, results, strict=True))
        return [
            self._scored(source, pending[at].result(), is_guarded=not constraints)
            for at, source in enumerate(sources)
        ]

    def _scored(self, source: Sequence[str], result: Any, is_guarded: bool) -> list[ScoredText]:
        scored = []
        for subwords, mean_logprob in zip(result.hypotheses, result.scores, strict=True):
            subwords = subwords[len(self._settings.target_start) :]
            if not is_guarded or is_plausible(source, subwords, self._settings.length_ratio):
                # The mean does not favour short texts. It is scaled to the size of a sum.
                score = mean_logprob * (len(source) + 1)
                scored.append(ScoredText(self.target.join(subwords), score))
        return scored

    def _recover(self, text: str, source: list[str]) -> ScoredText:
        """Translates a text in two halves or, if it is a single clause, under constraints."""
        cuts = [match.end() for match in _CLAUSE_END.finditer(text.rstrip()[:-1])]
        if not cuts and len(source) > self._settings.longest_source:
            cuts = [match.end() for match in _BREAK.finditer(text) if match.end() < len(text)]
            cuts = cuts or [len(text) // 2]
        if not cuts:
            return self._constrained(source)
        cut = min(cuts, key=lambda cut: abs(cut - len(text) / 2))
        (first, *_), (second, *_) = self.translate([text[:cut].strip(), text[cut:].strip()])
        return ScoredText(first.text + self._space + second.text, first.score + second.score)

    def _constrained(self, source: list[str]) -> ScoredText:
        settings = self._settings
        shortest = max(length_bounds(len(source), settings.length_ratio).start, 2)
        absent = [[each] for each in all_placeholders(settings.placeholders) if each not in source]
        [found] = self._search(
            [source],
            min_decoding_length=len(settings.target_start) + shortest,
            no_repeat_ngram_size=2,
            repetition_penalty=1.3,
            suppress_sequences=absent,
        )
        # With no pair of subwords repeated, only one hypothesis can be all spaces.
        return next((each for each in found if each.text.strip()), found[0])
