"""What each step of cleaning recogniser output adds, and what it costs.

python -m benchmarks.speech MODELS PAIR TEST [--speech-dev FILE] [--corpus FILE] [--strategy NAME]

TEST has the columns of `--speech-dev`. With that or `--corpus`, a copy of the model is tuned or
trained for speech first.
"""

import argparse
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path
from time import process_time
from typing import get_args

from rapidfuzz.distance import Levenshtein

from motet.corpus import read_corpus
from motet.speech.dev import SpokenExample, read_speech_dev, read_spoken
from motet.speech.tuning import TAGGERS, SpeechDevScorer, tune_speech
from motet.translator import Translator
from motet_gateway.translation.speech import implicit_system, speech_strategy
from motet_gateway.translation.strategies import DEFAULT_STRATEGY
from motet_models.bundle import Bundle, Draft
from motet_models.speech.line import TranscriptLine
from motet_models.speech.punctuation import LabelledWords
from motet_services.normalizer.speech.normalizer import SpeechNormalizer
from motet_services.normalizer.speech.training import train_speech
from motet_shared.languages import parse_pair
from motet_shared.speech import CleaningStep, SpeechOptions, Utterance

STEPS: tuple[CleaningStep, ...] = get_args(CleaningStep)


class Table:
    def __init__(
        self, translator: Translator, bundle: Bundle, test: Sequence[SpokenExample], strategy: str
    ) -> None:
        self._translator, self._card = translator, bundle.card
        self._strategy = strategy or DEFAULT_STRATEGY
        self._served = strategy or speech_strategy(bundle.card, SpeechOptions())
        self._scorer = SpeechDevScorer(translator, bundle.card.pair, test)
        self._normalizer = SpeechNormalizer(bundle)
        self._heard = [example.heard for example in test]
        self._said = [example.said for example in test]

    def show(self) -> None:
        print("| Input | BLEU | Word errors |\n| --- | --- | --- |")
        raw = self._row("Recogniser output", [each.hypotheses[0].text for each in self._heard])
        skipped = self._normalizer.settings.skip
        for count, step in enumerate(STEPS, 1):
            if step not in skipped:
                options = SpeechOptions(rerank="none", skip=(*STEPS[count:], *skipped))
                self._row(f"+ {step}", self._clean(self._heard, options))
        if any(each.hypotheses[1:] for each in self._heard):
            self._row("+ reranking", self._clean(self._heard, SpeechOptions()))
            self._row("or end to end", self._clean(self._heard, SpeechOptions(rerank="end-to-end")))
        for method in TAGGERS if self._normalizer.cleaner.punctuator else ():
            self._row(f"with {method}", self._clean(self._heard, SpeechOptions(punctuation=method)))
        if implicit := implicit_system(self._card):
            bare = self._clean(self._heard, SpeechOptions(punctuation="implicit"))
            self._row("with implicit", bare, implicit)
        cleaned = self._clean(self._heard, SpeechOptions())
        served = self._row("As served", cleaned, self._served)
        true = self._row("True text", self._said)
        self._row("True text, as speech", self._clean_texts(self._said))
        self._show_stripped()
        print(f"\nShare of the gap closed: {(served - raw) / ((true - raw) or 1):.0%}")

    def show_pinyin(self) -> None:
        """Each Pinyin system beside the plain one, with less and more cleaning."""
        systems = [name for name in self._card.systems if "pinyin" in name]
        if not systems:
            return
        inputs = {
            "Recogniser output": [each.hypotheses[0].text for each in self._heard],
            "Cleaned, without repair": self._clean(self._heard, SpeechOptions(skip=("repair",))),
            "Cleaned": self._clean(self._heard, SpeechOptions()),
            "True text": self._said,
        }
        print(f"\n| System | {' | '.join(inputs)} |\n|{' --- |' * (len(inputs) + 1)}")
        for system in (systems[0].partition("@")[0], *systems):
            if system in self._card.systems:
                scores = (f"{self._scorer.bleu(texts, system):.2f}" for texts in inputs.values())
                print(f"| `{system}` | {' | '.join(scores)} |", flush=True)

    def time(self) -> None:
        """Times two passes, since each word's alternatives are cached."""
        self._normalizer.normalize(SpeechOptions(), [Utterance.of("helo two thirty 两点半")])
        for words in ("new", "known"):
            start = process_time()
            self._normalizer.normalize(SpeechOptions(), self._heard)
            each = (process_time() - start) / len(self._heard) * 1000
            print(f"{each:.2f} ms of CPU a sentence, with its words {words}")

    def _show_stripped(self) -> None:
        language = self._normalizer.cleaner.language
        lines = (LabelledWords.of(TranscriptLine(text, language)) for text in self._said)
        stripped = [(" " * language.spaced).join(line.words) for line in lines]
        self._row("True text without marks or case", stripped)
        self._row("The same, as speech", self._clean_texts(stripped))

    def _row(self, name: str, texts: Sequence[str], strategy: str = "") -> float:
        bleu = self._scorer.bleu(texts, strategy or self._strategy)
        cleaner = self._normalizer.cleaner
        truths = [cleaner.spoken_words(text) for text in self._said]
        guesses = (cleaner.spoken_words(text) for text in texts)
        rate = sum(map(Levenshtein.distance, guesses, truths)) / sum(map(len, truths))
        print(f"| {name} | {bleu:.2f} | {rate:.1%} |", flush=True)
        return bleu

    def _clean(self, heard: Sequence[Utterance], options: SpeechOptions) -> list[str]:
        cleaned = self._translator.normalize(heard, *parse_pair(self._card.pair), options)
        return [each.text for each in cleaned]

    def _clean_texts(self, texts: Sequence[str]) -> list[str]:
        return self._clean([*map(Utterance.of, texts)], SpeechOptions())


def revised(arguments: argparse.Namespace, copies: Path) -> Bundle:
    shutil.copytree(arguments.models / arguments.pair, copies / arguments.pair)
    with Draft.revise(copies, arguments.pair) as draft:
        if arguments.corpus:
            corpus = read_corpus(arguments.corpus, arguments.pair, arguments.columns)
            train_speech(draft, [example.source for example in corpus], "default")
        if arguments.speech_dev:
            tune_speech(draft, [], read_speech_dev(arguments.speech_dev, arguments.pair), 0, print)
        return draft.publish()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", type=Path)
    parser.add_argument("pair")
    parser.add_argument("test")
    for option in ("--speech-dev", "--corpus", "--columns", "--strategy"):
        parser.add_argument(option)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as copies:
        changes = arguments.corpus or arguments.speech_dev
        bundle = (
            revised(arguments, Path(copies))
            if changes
            else Bundle.open(arguments.models / arguments.pair)
        )
        test = [example for example in read_spoken(arguments.test) if example.references]
        with Translator(bundle) as translator:
            table = Table(translator, bundle, test, arguments.strategy)
            table.time()
            table.show()
            table.show_pinyin()


if __name__ == "__main__":
    main()
