"""A new Transformer, on a pretrained encoder or from scratch."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from string import ascii_lowercase

import numpy as np
import regex
import torch

from motet.nmt.batches import Examples
from motet.nmt.export import export
from motet.nmt.loop import Schedule, TrainingJob
from motet.nmt.pretrained_encoder import PretrainedEncoder
from motet.nmt.start import TextPair, unmasked
from motet.nmt.texts import NmtTexts
from motet.nmt.transformer import MAX_POSITIONS, Decoder, Encoder, Shape, Transformer
from motet.nmt.vocabulary import END, learn_subwords, split_all, subwords_of, with_placeholders
from motet_models.arrays.ragged import Ragged
from motet_models.nmt.guards import length_bounds
from motet_models.nmt.placeholders import all_placeholders, number_by_kind, numbered_placeholder
from motet_models.nmt.settings import NmtSettings
from motet_models.nmt.subwords import TOKENIZERS_SUFFIX
from motet_shared.languages import Language
from motet_shared.languages.catalogue import script_class
from motet_shared.text.glossary import TERM
from motet_shared.text.parallel import MaskedPair
from motet_shared.text.spans import MASK

_FROZEN_LAYERS, _TRAINED_LAYERS = 5, 1
_SCRATCH_ENCODER = Shape(layers=4, width=256, heads=4, inner=768)
_DECODER = Shape(layers=3, width=256, heads=4, inner=768)
_MERGES = 4000
_MOST_PASSES, _FEWEST_STEPS = 40, 300
_STEP_TOKENS, _STEPS_IN_A_PASS = 4000, 20
"""A small corpus gets smaller steps."""
_LONGEST_EXAMPLE = 128

_PLACEHOLDERS_OF_A_KIND = 6
_SPANS_FOR_A_KIND = 100
"""A kind of span that occurs less often is learnt as a term."""
_RENUMBERED = 0.2
"""The share of pairs whose placeholders are numbered at random, so that all are learnt."""
_ENTRY_CHANCE = 0.3
_MOST_TARGET_TEXT = 0.25
"""The sentences of `--target-text` in a pass, as a share of the corpus's."""
_NOISE = 0.15


class NewTranslator:
    """It reads and writes lower case, and carries spans as numbered placeholders."""

    def __init__(
        self, texts: NmtTexts, source: Language, pretrained: PretrainedEncoder | None, seed: int
    ) -> None:
        torch.manual_seed(seed)
        self._random, self._is_pretrained = random.Random(seed), pretrained is not None
        kinds = Counter(span.kind for pair in texts.corpus for span in pair.spans)
        common = [kind for kind, count in sorted(kinds.items()) if count >= _SPANS_FOR_A_KIND]
        self._limits = dict.fromkeys((TERM, *common), _PLACEHOLDERS_OF_A_KIND)
        placeholders = all_placeholders(self._limits)
        corpus = [*self._with_placeholders(texts.corpus, _RENUMBERED)]
        pairs = [*corpus, *self._with_placeholders(texts.terms, _RENUMBERED)]
        pairs += (each._replace(chance=_ENTRY_CHANCE) for each in self._plain(texts.entries))
        pairs += self._noised(texts.target_text, len(corpus))

        sources = [pair.source for pair in pairs]
        self._start = (pretrained.start,) if pretrained else ()
        self._end = (pretrained.end if pretrained else END,)
        if pretrained:
            known = pretrained.subwords(_spelling(source, sources).fullmatch)
            # A placeholder starts as its kind's name and a letter, which the encoder understands.
            names = [f"{kind} {ascii_lowercase[at]}" for kind, at in placeholders.values()]
            added = pretrained.embed(names)
            encoder = pretrained.encoder(known, added, _FROZEN_LAYERS, _TRAINED_LAYERS)
            self._source = with_placeholders(pretrained.tokenizer, placeholders)
            self._source_subwords = [*known, *placeholders]
        else:
            self._source = learn_subwords(sources, placeholders, _MERGES)
            self._source_subwords = subwords_of(self._source)
            encoder = Encoder(len(self._source_subwords), _SCRATCH_ENCODER)
        pairs += self._common_entries(texts.other_entries)

        self._target = learn_subwords([pair.target for pair in pairs], placeholders, _MERGES)
        subwords = subwords_of(self._target)
        decoder = Decoder(len(subwords), _DECODER, encoder.shape.width)
        if pretrained:
            spelt = [subword.replace("▁", " ").strip(MASK) for subword in subwords]
            decoder.start_from(pretrained.embed(spelt))
        self._model = Transformer(encoder, decoder)
        self._examples, self._corpus = self._encode(pairs), self._encode(corpus)
        self._dev = self._encode([*self._plain(texts.dev)])

    def job(self, seconds: float, seed: int) -> TrainingJob:
        tokens = self._examples.tokens_in_a_pass
        step = int(np.clip(tokens / _STEPS_IN_A_PASS, _LONGEST_EXAMPLE * 4, _STEP_TOKENS))
        schedule = Schedule(
            seconds,
            passes=max(_MOST_PASSES, _FEWEST_STEPS * step / tokens),
            step_tokens=step,
            learning_rate=0.004,
            weight_decay=0.05,
            slow_prefix="encoder.",
            slow_factor=0.5 if self._is_pretrained else 1.0,
        )
        return TrainingJob(self._model, self._examples, self._dev, schedule, seed)

    def export(self, folder: Path) -> NmtSettings:
        export(self._model, self._source_subwords, subwords_of(self._target), folder)
        for side, tokenizer in (("source", self._source), ("target", self._target)):
            tokenizer.save(str(folder / f"{side}{TOKENIZERS_SUFFIX}"), pretty=False)
        sources = self._corpus.source.lengths - len(self._start) - len(self._end)
        ratio = float((self._corpus.target.lengths - 1).sum() / sources.sum())
        longest = max(int(np.quantile(sources, 0.999)), 24)
        while length_bounds(longest, ratio).stop >= MAX_POSITIONS:
            longest -= 1
        return NmtSettings(
            self._start,
            self._end,
            placeholders=self._limits,
            is_cased=False,
            length_ratio=ratio,
            longest_source=longest,
            beam=5,
        )

    def _with_placeholders(
        self, pairs: Sequence[MaskedPair], renumbered: float
    ) -> Iterator[TextPair]:
        for pair in pairs:
            numbered = number_by_kind((span.kind for span in pair.spans), self._limits)
            if all(at < self._limits[kind] for kind, at in numbered):
                numbers = [*range(_PLACEHOLDERS_OF_A_KIND)]
                if numbered and self._random.random() < renumbered:
                    self._random.shuffle(numbers)
                wordings = [numbered_placeholder(kind, numbers[at]) for kind, at in numbered]
                source, target, _ = unmasked(pair, wordings)
                yield TextPair(source.lower(), target.lower())

    def _plain(self, pairs: Sequence[MaskedPair]) -> Iterator[TextPair]:
        return self._with_placeholders(pairs, 0.0)

    def _common_entries(self, entries: Sequence[MaskedPair]) -> Iterator[TextPair]:
        """The entries for words that are one subword. There is no time for the many rare ones."""
        pairs = [*self._plain(entries)]
        for pair, subwords in zip(pairs, self._split_sources(pairs), strict=True):
            if len(subwords) - subwords.count("▁") == 1:
                yield pair._replace(chance=_ENTRY_CHANCE)

    def _noised(self, lines: Sequence[str], corpus_size: int) -> Iterator[TextPair]:
        """Each line as the translation of a copy with gaps (Currey et al. 2017)."""
        for line in map(str.lower, lines):
            units = regex.findall(r"\s*(?:[\p{Han}\p{Hiragana}\p{Katakana}]|\w+|\S)", line)
            kept = "".join(unit for unit in units if self._random.random() > _NOISE).strip()
            yield TextPair(kept or line, line, min(_MOST_TARGET_TEXT * corpus_size / len(lines), 1))

    def _split_sources(self, pairs: Sequence[TextPair]) -> list[list[str]]:
        return [*split_all(self._source, [pair.source for pair in pairs])]

    def _encode(self, pairs: Sequence[TextPair]) -> Examples:
        def encoded(subwords: Sequence[str], rows: Iterator[Sequence[str]]) -> Ragged:
            ids = {subword: id for id, subword in enumerate(subwords)}
            return Ragged.of([[ids.get(subword, 0) for subword in row] for row in rows])

        sources = ((*self._start, *row, *self._end) for row in self._split_sources(pairs))
        targets = ((*row, END) for row in split_all(self._target, [pair.target for pair in pairs]))
        return Examples(
            encoded(self._source_subwords, sources),
            encoded(subwords_of(self._target), targets),
            np.array([pair.chance for pair in pairs], np.float32),
        ).within(_LONGEST_EXAMPLE)


def _spelling(source: Language, texts: Sequence[str]) -> "regex.Pattern[str]":
    """Matches a subword that a source may need: in its script, in ASCII, or in the corpus's."""
    seen = regex.escape("".join(sorted({*"".join(texts)})))
    script = script_class(source.scripts) if source.scripts else r"\p{L}"
    return regex.compile(rf"[▁ -@\[-~{seen}{script}]+", regex.V1)
