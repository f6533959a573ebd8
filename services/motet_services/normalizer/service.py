"""The first and last stages: texts to sentences, and n-best lists to checked, finished texts."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from motet_models.bundle import Bundle
from motet_models.casing import Truecaser
from motet_models.parts import number_mode
from motet_models.syntax.parser import with_trees
from motet_services.normalizer.attested import CORPUS_PARTS, CorpusPreference
from motet_services.normalizer.insets import join_document
from motet_services.normalizer.meaning import MeaningChecker
from motet_services.normalizer.names import NameFinder
from motet_services.normalizer.postprocessor import Postprocessor
from motet_services.normalizer.preprocessor import Preprocessor
from motet_services.normalizer.unknown import UnknownWordHandler
from motet_shared.cancellation import stop_if_cancelled
from motet_shared.documents import (
    Document,
    FinishedText,
    FinishOptions,
    PrepareOptions,
    SentenceLayout,
    TranslatedDocument,
)
from motet_shared.languages import language, parse_pair
from motet_shared.meaning.contracts import CheckedList, CheckOptions
from motet_shared.nbest import NBest
from motet_shared.sentence import Sentence
from motet_shared.speech import Shortlist, SpeechOptions, Utterance
from motet_shared.stages import Candidates, Matched, NoOptions

if TYPE_CHECKING:  # imported on first use, so that a command that translates text starts sooner
    from motet_services.normalizer.memory import MatchAligner
    from motet_services.normalizer.speech.normalizer import SpeechNormalizer


class Normalizer:
    def __init__(self, bundle: Bundle) -> None:
        source, target = map(language, parse_pair(bundle.card.pair))
        self._postprocessor = Postprocessor(source, target, Truecaser.load(bundle))
        unknown = UnknownWordHandler.load(bundle, source, target)
        names = NameFinder.load(bundle, unknown)
        self._preprocessor = Preprocessor(source, target, unknown, names, number_mode(bundle))
        self._checker = MeaningChecker(bundle, unknown.known if unknown else None)
        self._bundle = bundle

    def normalize(self, options: SpeechOptions, utterances: Sequence[Utterance]) -> list[Shortlist]:
        return self._speech.normalize(options, utterances)

    def prepare(self, options: PrepareOptions, texts: Sequence[str]) -> list[Document]:
        return self._preprocessor.preprocess(texts, options)

    def parse(self, options: NoOptions, sentences: Sequence[Sentence]) -> list[Sentence]:
        return with_trees(self._preprocessor.source.code, sentences)

    def align(self, options: NoOptions, items: Sequence[Matched]) -> list[Matched]:
        return [*map(self._aligner.align, items)]

    def check(self, options: CheckOptions, items: Sequence[Candidates]) -> list[CheckedList]:
        """Checks each sentence's first list."""
        answers = [
            self._checker.check(item.sentence, next(iter(item.lists.values())), options.keep)
            for item in items
        ]
        if options.prefers_corpus and self._corpus:
            return self._corpus.apply([item.sentence for item in items], answers, options.keep)
        return answers

    def finish(
        self, options: FinishOptions, items: Sequence[TranslatedDocument]
    ) -> list[FinishedText]:
        return [self._finish(item, options) for item in items]

    @cached_property
    def _speech(self) -> "SpeechNormalizer":
        from motet_services.normalizer.speech.normalizer import SpeechNormalizer

        return SpeechNormalizer(self._bundle)

    @cached_property
    def _aligner(self) -> "MatchAligner":
        from motet_services.normalizer.memory import MatchAligner

        return MatchAligner(self._bundle)

    @cached_property
    def _corpus(self) -> CorpusPreference | None:
        has_parts = all(part in self._bundle for part in CORPUS_PARTS)
        return CorpusPreference(self._bundle, self._checker) if has_parts else None

    def _finish(self, item: TranslatedDocument, options: FinishOptions) -> FinishedText:
        """The nth alternative joins each sentence's nth text, or its best if it has too few."""
        document = item.document
        sentences = zip(document.sentences, document.layouts, item.lists, strict=True)
        translations = [self._distinct_texts(*sentence, options) for sentence in sentences]
        joined = (
            join_document(
                document, [each[rank if rank < len(each) else 0] for each in translations]
            )
            for rank in range(max(map(len, translations), default=1))
        )
        first, insets = next(joined)
        best, *alternatives = dict.fromkeys((first, *(text for text, _ in joined)))
        return FinishedText(best, tuple(alternatives), insets if options.gives_insets else None)

    def _distinct_texts(
        self, sentence: Sentence, layout: SentenceLayout, nbest: NBest, options: FinishOptions
    ) -> list[str]:
        """A sentence's best texts that differ in their words, and not only in marks or case."""
        stop_if_cancelled()
        texts: dict[str, str] = {}
        for rank in range(len(nbest)):
            words, links = nbest.hypothesis(rank), nbest.alignment(rank)
            text = self._postprocessor.postprocess(
                sentence, layout, words, links, options.script, nbest.surface(rank)
            )
            texts.setdefault("".join(filter(str.isalnum, text)).casefold(), layout.before + text)
            if len(texts) > options.alternatives:
                break
        return [*texts.values()]
