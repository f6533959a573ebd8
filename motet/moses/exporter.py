"""Writes a model's `phrase` system as Moses's text tables, an ARPA file and moses.ini."""

import gzip
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np

from motet.moses.escaping import escape
from motet_models.arrays.ragged import Ragged
from motet_models.arrays.table import KEY, MISSING, VALUE
from motet_models.arrays.types import Floats
from motet_models.arrays.vocabulary import RESERVED, Vocabulary
from motet_models.bundle import Bundle
from motet_models.lm.arpa import write_arpa
from motet_models.lm.model import NgramModel, Ngrams
from motet_models.parts import LANGUAGE_MODEL, PHRASES, SOURCE_WORDS, TARGET_WORDS
from motet_models.rules.table import (
    FIRST_EXTRACTED_RULE,
    Grammar,
    RuleTable,
    features_of,
    source_sides,
)
from motet_models.search.scorers.distortion import REORDERING_FEATURES
from motet_models.search.spec import DecoderSettings
from motet_models.search.storage import has_system, system_settings
from motet_models.versions.credits import write_credits
from motet_shared.errors import InputError
from motet_shared.nbest import UNLINKED

_SYSTEM = "phrase"
_INI, _LM = "moses.ini", "lm.arpa.gz"
_PHRASES, _REORDERING = "phrase-table.gz", "reordering-table.gz"
_PENALTIES = ("words", "phrases", "unknown")
_RULES_AT_ONCE = 100_000


def export_moses(model: Bundle, folder: Path) -> list[str]:
    """Writes the files, and returns the names of the features that Moses cannot hold."""
    if not has_system(model, _SYSTEM):
        raise InputError(f"the model has no system {_SYSTEM}: train it with --decoders {_SYSTEM}")
    if (folder / _INI).exists():
        raise InputError(f"{folder} already holds a {_INI}: remove it, or give another --out")
    folder.mkdir(parents=True, exist_ok=True)
    table, names = model.load(PHRASES, Grammar)
    lm, settings = model.load(LANGUAGE_MODEL, NgramModel), system_settings(model, _SYSTEM)
    source_words, target_words = (
        Vocabulary(map(escape, model.load(part, Vocabulary).words[len(RESERVED) :]))
        for part in (SOURCE_WORDS, TARGET_WORDS)
    )
    scores = [name for name in names if name not in _PENALTIES]
    _write_tables(folder, table, [*map(names.index, scores)], source_words, target_words)
    write_arpa(folder / _LM, target_words, _ngrams(lm))
    write_credits(folder, model.origin)
    (folder / _INI).write_text(_configuration(settings, scores, lm.order), "utf-8")
    exported = {*names, *REORDERING_FEATURES, "distortion", "lm"}
    return [name for name, weight in settings.weights.items() if weight and name not in exported]


def _write_tables(
    folder: Path,
    table: RuleTable,
    columns: list[int],
    source_words: Vocabulary,
    target_words: Vocabulary,
) -> None:
    """Sorts the lines by their bytes, which Moses's binarisers need."""
    offsets = np.append(table.rules["first_symbol"], len(table.symbols)).astype(np.int64)
    sources, targets = source_sides(table), Ragged(table.symbols["word"], offsets)
    links = Ragged(table.links.astype(np.int32), offsets)
    rules = np.arange(FIRST_EXTRACTED_RULE, len(table.rules))
    pairs = [
        f"{' '.join(source)} ||| {' '.join(target)} |||"
        for some in np.array_split(rules, len(rules) // _RULES_AT_ONCE + 1)
        for source, target in zip(
            source_words.decode(sources.take(some)),
            target_words.decode(targets.take(some)),
            strict=True,
        )
    ]
    order = sorted(range(len(pairs)), key=pairs.__getitem__)
    rules, pairs = rules[order], [pairs[at] for at in order]
    sides = (table.orientations[table.rules[side][rules]] for side in ("backward", "forward"))
    points = (f"||| {_points(links.row(rule).tolist())} ||| ||| |||" for rule in rules.tolist())
    _write(folder / _PHRASES, pairs, _probabilities(features_of(table, rules)[:, columns]), points)
    _write(folder / _REORDERING, pairs, *map(_probabilities, sides))


def _write(path: Path, *columns: Iterable[str]) -> None:
    with gzip.open(path, "wt", compresslevel=1, encoding="utf-8", newline="\n") as file:
        file.writelines(" ".join(row) + "\n" for row in zip(*columns, strict=True))


def _probabilities(logarithms: Floats) -> Iterator[str]:
    form = " ".join(["%.6g"] * logarithms.shape[1])
    return (form % tuple(row.tolist()) for row in np.exp(logarithms, dtype=np.float64))


def _points(links: list[int]) -> str:
    return " ".join(f"{source}-{at}" for at, source in enumerate(links) if source != UNLINKED)


def _ngrams(model: NgramModel) -> list[Ngrams]:
    """A language model's n-grams, read back from its automaton."""
    states, arcs = model.states, model.arcs[model.arcs[:, KEY] != MISSING]
    unigrams = states[1 : model.state_counts[1]]
    orders = [Ngrams(unigrams["word"][:, None], unigrams["logprob"], unigrams["backoff"])]
    lengths = states["length"][arcs[:, KEY] >> 32] + 1
    for order in range(2, model.order + 1):
        keys, values = arcs[lengths == order][:, [KEY, VALUE]].T
        context, backwards = keys >> 32, [keys.astype(np.int32)]
        for _ in range(order - 1):
            backwards.append(states["word"][context])
            context = states["prefix"][context]
        logprobs = (values >> 32).astype(np.int32).view(np.float32)
        backoffs = states["backoff"][values.astype(np.int32)]  # unused at the highest order
        orders.append(Ngrams(np.column_stack(backwards[::-1]), logprobs, backoffs))
    return orders


def _configuration(settings: DecoderSettings, scores: Sequence[str], lm_order: int) -> str:
    def weights(*names: str) -> str:
        return " ".join(f"{settings.weights.get(name, 0.0):.7g}" for name in names)

    factors = "input-factor=0 output-factor=0"
    return f"""\
[input-factors]
0

[mapping]
0 T 0

[distortion-limit]
{settings.distortion_limit}

[search-algorithm]
1

[cube-pruning-pop-limit]
{settings.pop_limit}

[feature]
UnknownWordPenalty
WordPenalty
PhrasePenalty
# {" ".join(scores)}
PhraseDictionaryMemory name=TranslationModel0 num-features={len(scores)} path={_PHRASES} \
table-limit={settings.table_limit} {factors}
LexicalReordering name=LexicalReordering0 num-features=6 path={_REORDERING} \
type=wbe-msd-bidirectional-fe-allff {factors}
Distortion
KENLM name=LM0 factor=0 path={_LM} order={lm_order}

[weight]
UnknownWordPenalty0= {weights("unknown")}
WordPenalty0= {-settings.weights["words"]:.7g}
PhrasePenalty0= {weights("phrases")}
TranslationModel0= {weights(*scores)}
LexicalReordering0= {weights(*REORDERING_FEATURES)}
Distortion0= {weights("distortion")}
LM0= {weights("lm")}
"""
