"""Trains the speech normalizer's models on the source side of a corpus."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from itertools import chain, pairwise

from motet_models.arrays.vocabulary import Vocabulary
from motet_models.bundle import Draft
from motet_models.lm.estimate import train_ngram_model
from motet_models.speech import punctuation
from motet_models.speech.brackets import usual_brackets
from motet_models.speech.class_model import train_classes
from motet_models.speech.homophones import build_pinyin_table
from motet_models.speech.lattice import LatticeSearch
from motet_models.speech.line import MARKS, TranscriptLine, fold_case
from motet_models.speech.punctuation import LABELS, PERIOD, LabelledWords, PunctuatorConfig
from motet_services.normalizer.speech import parts
from motet_services.normalizer.speech.inverse_normalizer import shape
from motet_services.normalizer.speech.languages import speech_rules
from motet_services.normalizer.speech.parts import CorpusConventions, SpeechSettings
from motet_shared.languages import Language, language, parse_pair

MAX_WORDS = 3_000_000
"""A larger corpus is sampled, since more costs time and memory and adds little."""
_MIN_PUNCTUATED = 0.2
"""If a smaller share of its lines end with a mark, a corpus is treated as a transcript."""
_FOR_TRANSCRIPTS = SpeechSettings("implicit", ("hesitations", "repeats", "numbers"))
"""Decoders that were trained on raw speech translate it as it is, and supply the marks."""
_QUICK_CLASSES, _CLASSES = 64, 200
_QUICK = PunctuatorConfig(word_classes=24, passes=2, halves=1)
_THOROUGH = PunctuatorConfig(word_classes=64, passes=3, halves=2)


def train_speech(draft: Draft, texts: Sequence[str], effort: str) -> None:
    source = language(parse_pair(draft.card.pair)[0])
    rules = speech_rules(source.code)
    lines = _sample_lines(texts, source)
    labelled = [each for each in map(LabelledWords.of, lines) if each.words]
    if not labelled:
        return

    spoken = [rules.spoken_form(each.words) for each in labelled]
    vocabulary = Vocabulary.counted(spoken)
    text, size = vocabulary.encode(spoken), len(vocabulary)
    draft.save(
        parts.SPOKEN,
        LatticeSearch(vocabulary, train_ngram_model(text, size, 5 if source.spaced else 4)),
    )
    if rules.phonetics:
        count = _QUICK_CLASSES if effort == "quick" else _CLASSES
        draft.save(parts.CLASSES, train_classes(text, size, count))
    if rules.pinyin_confusions:
        draft.save(parts.CHARACTERS, build_pinyin_table(spoken, rules))
    conventions = CorpusConventions(
        _marks(lines, source), _capitals(lines), _repeats(lines), usual_brackets(lines)
    )
    draft.save(parts.CONVENTIONS, conventions)

    ended = [each for each in labelled if each.labels[-1] >= PERIOD]
    if len(ended) < _MIN_PUNCTUATED * len(labelled):
        draft.save(parts.SETTINGS, _FOR_TRANSCRIPTS)
        return
    shaped = cache(shape)
    config = _QUICK if effort == "quick" else _THOROUGH
    words = [[*map(shaped, each.words)] for each in ended]
    labels = [*chain.from_iterable(each.labels for each in ended)]
    draft.save(parts.PUNCTUATOR, punctuation.train_punctuator(words, labels, config))
    draft.save(parts.SETTINGS, SpeechSettings())


def _sample_lines(texts: Sequence[str], source: Language) -> list[TranscriptLine]:
    """Distinct lines, evenly spread over the corpus if it is too large."""
    distinct = [*dict.fromkeys(texts)]
    words = sum(map(len, distinct)) // (5 if source.spaced else 1)
    sample = distinct[:: 1 + words // MAX_WORDS]
    return [TranscriptLine(source.unify(text), source) for text in sample]


def _marks(lines: Iterable[TranscriptLine], source: Language) -> tuple[str, ...]:
    """The commonest way to write each kind of mark."""
    counts = Counter(chain.from_iterable(line.words for line in lines))
    used = sorted(filter(counts.__getitem__, sorted(MARKS)), key=counts.__getitem__)
    commonest = {LABELS[mark]: mark for mark in (*CorpusConventions().marks, *used)}
    return tuple(source.marks.get(mark, mark) for mark in commonest.values())


def _capitals(lines: Iterable[TranscriptLine]) -> dict[str, str]:
    """The usual form of each capitalised word, counted away from the start of sentences."""
    counts = Counter(
        word
        for line in lines
        if line.language.spaced
        for previous, word in pairwise(line.written)
        if previous[0].isalnum() or previous == ","
    )
    usual = {fold_case(form): form for form, _ in reversed(counts.most_common())}
    return {word: form.replace("’", "'") for word, form in usual.items() if form != form.lower()}


def _repeats(lines: Iterable[TranscriptLine]) -> frozenset[str]:
    """The words that are doubled on purpose: at least twice, and in 2% of their uses."""
    counts, doubled = Counter[str](), Counter[str]()
    for line in lines:
        counts.update(line.words)
        doubled.update(word for word, following in pairwise(line.words) if word == following)
    return frozenset(word for word, count in doubled.items() if count >= max(counts[word] / 50, 2))
