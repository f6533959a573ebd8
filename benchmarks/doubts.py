"""What `phrase` gains from a lattice of Motet's own doubts about a Chinese sentence.

    python -m benchmarks.doubts DATA

DATA has train.tsv and dev.tsv, and dev.asr-zh.tsv and test.asr-zh.tsv in the columns of
`--speech-dev`. The lattices hold other segmentations (Dyer, Muresan and Resnik 2008), other word
orders, or homophones. Each row is tuned alike. Typed text is scored on held-out pairs.
"""

import math
import tempfile
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, pairwise
from pathlib import Path
from time import process_time

import regex
import typer
from pypinyin import lazy_pinyin

from benchmarks.retuning import decoded_statistics, retune_system, scratch_draft
from benchmarks.small_models import HELD_OUT, TUNING_PAIRS, train_small
from motet.corpus import Example, read_corpus
from motet.speech.dev import read_spoken
from motet.training.selection import PairFilter, hold_out
from motet.translator import Translator, call_stage
from motet.tuning.dev_set import metric_tokenizer
from motet_models.bundle import Bundle
from motet_models.dictionary.coverage import KnownWords
from motet_models.optimize.bleu import corpus_bleu
from motet_models.optimize.scorer import DevSetScorer
from motet_models.parts import vocabularies
from motet_models.reorder.graph import ORDER_LOGPROB
from motet_models.reorder.orders import MAX_ORDERS
from motet_models.reorder.patterns import PatternModel
from motet_models.search.decoders.graph import PATTERNS
from motet_models.search.reordered import order_lattice
from motet_models.search.storage import set_weights, system_settings
from motet_shared.documents import PrepareOptions
from motet_shared.lattice import ArcFeature, Lattice, LatticeSentence
from motet_shared.sentence import Sentence
from motet_shared.speech import SpeechOptions
from motet_shared.stages import PREPARE

PAIR, SYSTEM = "zh-en", "phrase"
OPTIONS = {"decoders": "phrase,tuple", "segmentations": "segmenter,characters"}
FIRST_WEIGHTS = {"other-words": -3.0, "homophones": -4.0, ORDER_LOGPROB: 1.0}
"""In nats."""
_LONGEST_WORD, _MOST_HOMOPHONES = 6, 4
_HAN = regex.compile(r"\p{Han}+")

_Arc = tuple[str, int, int]
Doubts = Callable[[Sentence], Sentence]


class OtherWords:
    """Makes a lattice of the segmenter's words, and every other word that has a rule."""

    def __init__(self, bundle: Bundle, with_homophones: bool) -> None:
        known = KnownWords.load(bundle)
        assert known
        self._has_rule, self._words = known.has_rule, vocabularies(bundle)[0]
        self._by_sound = defaultdict[tuple[str, ...], list[str]](list)
        for word in filter(_HAN.fullmatch, self._words.words) if with_homophones else ():
            self._by_sound[tuple(lazy_pinyin(word))].append(word)  # the commonest come first

    def __call__(self, sentence: Sentence) -> LatticeSentence:
        """The sentence's own tokens are the first arcs, so its spans keep their positions."""
        units = [[*each] if _HAN.fullmatch(each) else [each] for each in sentence.tokens]
        bounds = pairwise(accumulate(map(len, units), initial=0))
        own = [(token, *bound) for token, bound in zip(sentence.tokens, bounds, strict=True)]
        heard = [unit for each in units for unit in each]
        arcs = _connected([*dict.fromkeys((*own, *self._known_words(heard)))])
        words, starts, ends = zip(*arcs, strict=True)
        columns = {
            "other-words": [float(at >= len(own)) for at in range(len(words))],
            "source-words": [1.0] * len(words),
            "rarity": [math.log1p(rank) for rank in self._words.ids(words)],
            "homophones": [
                float(sum(map(str.__ne__, word, "".join(heard[start:end]))))
                for word, start, end in arcs
            ],
        }
        features = tuple(ArcFeature(name, tuple(values)) for name, values in columns.items())
        number = {node: at for at, node in enumerate(sorted({*starts, *ends}))}.__getitem__
        lattice = Lattice(tuple(map(number, starts)), tuple(map(number, ends)), features)
        return LatticeSentence(words, sentence.spans, text=sentence.text, lattice=lattice)

    def _known_words(self, units: list[str]) -> Iterator[_Arc]:
        for start in range(len(units)):
            for end in range(start + 1, min(start + _LONGEST_WORD, len(units)) + 1):
                if _HAN.fullmatch(heard := "".join(units[start:end])):
                    alike = self._by_sound.get(tuple(lazy_pinyin(heard)), [])[:_MOST_HOMOPHONES]
                    for word in filter(self._has_rule, (heard, *alike)):
                        yield word, start, end


def _connected(arcs: list[_Arc]) -> list[_Arc]:
    """Those on a path from the first node to the last."""
    reached, leading = {0}, {max(end for _, _, end in arcs)}
    ordered = sorted(arc[1:] for arc in arcs)
    reached.update(end for start, end in ordered if start in reached)
    leading.update(start for start, end in reversed(ordered) if end in leading)
    return [arc for arc in arcs if arc[1] in reached and arc[2] in leading]


def other_orders(bundle: Bundle) -> Doubts:
    patterns, words = PatternModel(bundle, prefix=PATTERNS), vocabularies(bundle)[0]

    def lattice(sentence: Sentence) -> Sentence:
        [orders] = patterns.orders(words.encode([sentence.tokens]), [sentence.tokens], MAX_ORDERS)
        return order_lattice(sentence, orders)[0]

    return lattice


def cleaned(bundle: Bundle, file: Path, options: SpeechOptions) -> list[Example]:
    spoken = read_spoken(str(file))
    with Translator(bundle) as translator:
        texts = translator.normalize([each.heard for each in spoken], "zh", "en", options)
    return [Example(one.text, each.references) for one, each in zip(texts, spoken, strict=True)]


def scorer(bundle: Bundle, examples: Sequence[Example], doubts: Doubts | None) -> DevSetScorer:
    documents = call_stage(bundle, PREPARE, PrepareOptions(), [each.source for each in examples])
    sentences = [[doubts(one) if doubts else one for one in each.sentences] for each in documents]
    return DevSetScorer(sentences, [each.references for each in examples], metric_tokenizer(PAIR))


def report(
    name: str, models: Path, sets: Sequence[Sequence[Example]], doubts: Doubts | None = None
) -> None:
    with scratch_draft(models / PAIR) as draft:
        tuning, test = (scorer(draft, each, doubts) for each in sets)
        lm = system_settings(draft, SYSTEM).weights["lm"]
        set_weights(draft, SYSTEM, {key: lm * nats for key, nats in FIRST_WEIGHTS.items()})
        retune_system(draft, SYSTEM, tuning)
        start = process_time()
        [statistics] = decoded_statistics(draft, SYSTEM, test)
        each = (process_time() - start) / len(test) * 1000
    print(f"| {name} | {corpus_bleu(statistics):.2f} | {each:.1f} |", flush=True)


def main(data: Path) -> None:
    corpus, dev = (read_corpus(f"{data}/{name}.tsv", PAIR) for name in ("train", "dev"))
    [corpus], held_out = hold_out(PairFilter().corpora([corpus]), HELD_OUT, seed=0)
    with tempfile.TemporaryDirectory() as folder:
        models, typed = Path(folder), (dev[:: 1 + len(dev) // TUNING_PAIRS], held_out)
        model = train_small(models, PAIR, corpus, dev, **OPTIONS)
        print("| Input | BLEU | CPU ms a pair |\n| --- | --- | --- |")
        report("Typed text", models, typed)
        report("With other segmentations", models, typed, OtherWords(model, False))
        report("With other orders", models, typed, other_orders(model))
        homophones, files = OtherWords(model, True), ("dev.asr-zh.tsv", "test.asr-zh.tsv")
        cleanings = {"not repaired": SpeechOptions(skip=("repair",)), "repaired": SpeechOptions()}
        for name, options in cleanings.items():
            spoken = [cleaned(model, data / file, options) for file in files]
            report(f"Speech, {name}", models, spoken)
            report("With homophones", models, spoken, homophones)


if __name__ == "__main__":
    typer.run(main)
