"""How well `explain`'s confidence predicts the word overlap with references.

python -m benchmarks.confidence MODELS DEV.tsv TEST.tsv     (columns: Chinese, English)

The weights are those that training fitted. A model without any gets them from DEV.tsv.
"""

import sys
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from msgspec.structs import replace
from scipy.stats import spearmanr

from motet.corpus import Example, read_corpus
from motet.translator import Translator
from motet.tuning.calibration import fit_confidence, reference_overlap
from motet_models.bundle import Bundle
from motet_shared.languages import parse_pair

_BANDS = 5


def measure(translator: Translator, pair: str, strategy: str, test: Sequence[Example]) -> None:
    source, target = parse_pair(pair)
    texts = [example.source for example in test]
    translations = translator.translations(texts, source, target, strategy, explain=True)
    points = [
        (each.explanation.confidence, reference_overlap(target, each.text, example.references))
        for each, example in zip(translations, test, strict=True)
        if each.explanation and each.explanation.confidence is not None
    ]
    ordered = np.array(sorted(points, key=lambda point: point[0]))
    bands = np.array([band.mean(axis=0) for band in np.array_split(ordered, _BANDS)])
    print(f"{pair} {strategy}, {len(points):,} texts in {_BANDS} equal bands of confidence")
    for name, means in zip(("confidence", "overlap"), bands.T, strict=True):
        print(f"  {name:<10}", *(f"{mean:.2f}" for mean in means))
    error = np.abs(bands[:, 0] - bands[:, 1]).mean()
    print(f"  calibration error {error:.3f}, rank correlation {spearmanr(ordered)[0]:.2f}")


def main(models: str, dev_file: str, test_file: str) -> None:
    for pair in ("zh-en", "en-zh"):
        bundle = Bundle.open(Path(models, pair))
        dev, test = (read_corpus(file, pair, "zh,en") for file in (dev_file, test_file))
        with Translator(bundle) as translator:
            weights = bundle.card.confidence or fit_confidence(translator, pair, dev)
            bundle.card = replace(bundle.card, confidence=weights)
            for strategy in ("best", "fast"):
                measure(translator, pair, strategy, test)


if __name__ == "__main__":
    main(*sys.argv[1:])
