"""Turns a tuned phrase-based Moses system into a model with the one system `phrase`."""

from collections import defaultdict
from itertools import count
from pathlib import Path

import numpy as np

from motet.moses.config import Feature, MosesConfig, read_config
from motet.moses.escaping import ESCAPED_PART, unescape
from motet.moses.tables import read_rules
from motet.publishing import model_in_use, publish_checked
from motet.tuning.engines import Report
from motet.tuning.kept_strategies import complete_strategies
from motet_models.arrays.vocabulary import RESERVED, UNKNOWN, Vocabulary
from motet_models.bundle import Bundle, Draft
from motet_models.lm.arpa import read_arpa
from motet_models.lm.model import Ngrams, build_model
from motet_models.parts import LANGUAGE_MODEL, SOURCE_WORDS, TARGET_WORDS
from motet_models.rules.scoring import FEATURE_NAMES
from motet_models.search.scorers.distortion import REORDERING_FEATURES
from motet_models.search.spec import DecoderSettings
from motet_models.search.stacks import MAX_DISTORTION_LIMIT
from motet_models.search.storage import save_phrases, save_system
from motet_shared.cards import SystemCard
from motet_shared.errors import InputError
from motet_shared.sentence import MAX_SENTENCE_TOKENS
from motet_shared.strategy import Decoding, Strategy

_SYSTEM = "phrase"
_TABLE, _REORDERING, _LM = "PhraseDictionaryMemory", "LexicalReordering", "KENLM"
_SINGLE_WEIGHTS = {
    "UnknownWordPenalty": "unknown",
    "WordPenalty": "words",
    "PhrasePenalty": "phrases",
    "Distortion": "distortion",
    _LM: "lm",
}
_REORDERING_TYPES = (
    "wbe-msd-bidirectional-fe",
    "msd-bidirectional-fe",
    "phrase-msd-bidirectional-fe",
)


def import_moses(ini: Path, pair: str, models: Path, report: Report = lambda _: None) -> Bundle:
    try:
        config = read_config(ini)
        features = _supported_features(config)
        names = _score_names(features[_TABLE])
        settings = _settings(config, features, names)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot import {ini}: {error}") from None
    table, lm = config.file_of(features[_TABLE]), config.file_of(features[_LM])
    reordering = config.file_of(features[_REORDERING]) if _REORDERING in features else None

    lm_words, orders = read_arpa(lm)
    sides = _numbering([]), _numbering(lm_words.words[len(RESERVED) :])
    rules = read_rules(table, names, reordering, sides)

    in_use = model_in_use(models / pair, pair)
    with Draft.begin(models, pair) as draft:
        is_escaped = all(len(set(map(unescape, ids))) == len(ids) for ids in sides)
        is_escaped &= any(unescape(word) != word for ids in sides for word in ids)
        if is_escaped:
            draft.save(ESCAPED_PART, True)
        for part, ids in zip((SOURCE_WORDS, TARGET_WORDS), sides, strict=True):
            draft.save(part, Vocabulary(map(unescape, ids) if is_escaped else ids))
        orders[0] = _with_unlisted_words(orders[0], len(draft.load(TARGET_WORDS, Vocabulary)))
        draft.save(LANGUAGE_MODEL, build_model(orders))
        save_phrases(draft, rules)
        save_system(draft, _SYSTEM, settings)
        strategy = Strategy((Decoding(_SYSTEM),))
        draft.describe({_SYSTEM: SystemCard()}, dict.fromkeys((_SYSTEM, "fast", "best"), strategy))
        complete_strategies(draft, [in_use] if in_use else [], report)
        return publish_checked(draft, in_use, report)


def _supported_features(config: MosesConfig) -> dict[str, Feature]:
    features: dict[str, Feature] = {}
    for feature in config.features:
        if feature.kind not in (_TABLE, _REORDERING, *_SINGLE_WEIGHTS):
            raise ValueError(
                f"Motet has no {feature.kind}. It takes a text phrase table ({_TABLE}), "
                f"an ARPA file ({_LM}), {_REORDERING}, Distortion and the three penalties"
            )
        if features.setdefault(feature.kind, feature) is not feature:
            raise ValueError(f"it has more than one {feature.kind}, and Motet takes one")
        factors = [value for key, value in feature.arguments.items() if key.endswith("factor")]
        if set(factors) - {"0"}:
            raise ValueError(f"its {feature.kind} is factored, and Motet takes plain words")
    if missing := {_TABLE, _LM} - features.keys():
        raise ValueError(f"it has no {' or '.join(sorted(missing))}")
    if reordering := features.get(_REORDERING):
        kind = reordering.arguments.get("type", "").removesuffix("-allff")
        if kind not in _REORDERING_TYPES:
            raise ValueError(
                f"its reordering model is {kind}, and Motet takes {_REORDERING_TYPES[0]}"
            )
    return features


def _score_names(table: Feature) -> tuple[str, ...]:
    further = (f"phrase-score-{number}" for number in range(len(FEATURE_NAMES), len(table.weights)))
    return (*FEATURE_NAMES, *further)[: len(table.weights)]


def _settings(
    config: MosesConfig, features: dict[str, Feature], scores: tuple[str, ...]
) -> DecoderSettings:
    weights = {"unknown": 1.0}
    named = {_TABLE: scores, _REORDERING: REORDERING_FEATURES}
    for kind, feature in features.items():
        names = named[kind] if kind in named else (_SINGLE_WEIGHTS[kind],)
        if not feature.weights and names == ("unknown",):
            continue
        if not (0 < len(names) == len(feature.weights) and np.isfinite(feature.weights).all()):
            raise ValueError(f"the weights of its {kind} are missing or wrong")
        weights |= zip(names, feature.weights, strict=True)
    weights["words"] = -weights.get("words", 0.0)  # Moses counts each word as -1

    distortion_limit = config.number("distortion-limit", -1)
    if not 0 <= distortion_limit <= MAX_DISTORTION_LIMIT:
        raise ValueError(f"set its [distortion-limit] to a number from 0 to {MAX_DISTORTION_LIMIT}")
    table_limit = int(features[_TABLE].arguments.get("table-limit", 20))
    return DecoderSettings(
        weights,
        table_limit=table_limit if table_limit > 0 else np.iinfo(np.int32).max,
        distortion_limit=distortion_limit,
        ibm_window=MAX_SENTENCE_TOKENS,  # Moses has no such constraint
    )


def _numbering(words: list[str]) -> dict[str, int]:
    """Numbers new words as they come, as a Vocabulary of them all will."""
    ids = defaultdict(count(len(RESERVED) + len(words)).__next__, dict.fromkeys(RESERVED, UNKNOWN))
    ids.update(zip(words, count(len(RESERVED))))
    return ids


def _with_unlisted_words(unigrams: Ngrams, vocabulary_size: int) -> Ngrams:
    """Scores the target words that the language model lacks as its unknown word."""
    rows = np.arange(vocabulary_size, dtype=np.int32)
    listed = np.where(rows < len(unigrams.words), rows, UNKNOWN)
    return Ngrams(rows.reshape(-1, 1), unigrams.logprobs[listed], unigrams.backoffs[listed])
