"""Turns one recognised hypothesis into the text that would have been typed."""

import re
from collections.abc import Collection

from motet_models import parts as shared_parts
from motet_models.arrays.vocabulary import Vocabulary
from motet_models.bundle import Bundle
from motet_models.speech.channel import EditKind
from motet_models.speech.class_model import SpokenClasses
from motet_models.speech.homophones import HomophoneChannel, PinyinTable
from motet_models.speech.lattice import LatticeSearch
from motet_models.speech.line import TranscriptLine
from motet_models.speech.misspellings import Speller, SpellingRepairer
from motet_models.speech.punctuation import LabelledWords, Punctuator
from motet_models.speech.repair import HomophoneRepairer
from motet_services.normalizer.speech import disfluency, parts
from motet_services.normalizer.speech.inverse_normalizer import InverseTextNormalizer
from motet_services.normalizer.speech.languages import speech_rules
from motet_services.normalizer.speech.parts import CorpusConventions, SpeechSettings
from motet_services.normalizer.speech.safeguards import keeping_facts, keeping_values, safe_edits
from motet_shared.cancellation import stop_if_cancelled
from motet_shared.languages import language, parse_pair
from motet_shared.speech import Change, CleanedText, CleaningStep, Punctuation

_LINE = re.compile(r"\S(?:[^\t\n\v\f\r\x85\u2028\u2029]*\S)?")
# Recognisers' tags for sounds that are not speech: [BLANK_AUDIO], [noise], <unk>, <sil>.
_NOISE = re.compile(
    r"[\[<](?:blank_audio|noise|music|laugh(?:ter|s)?|silence|sil|inaudible|applause|unk)[\]>] ?",
    re.IGNORECASE,
)


class TranscriptCleaner:
    """A model without parts for speech, such as an imported one, is served by the rules alone."""

    def __init__(self, bundle: Bundle, settings: SpeechSettings) -> None:
        self.language = language(parse_pair(bundle.card.pair)[0])
        self.rules = speech_rules(self.language.code)
        self.search = parts.load_optional(bundle, parts.SPOKEN, LatticeSearch)
        self.punctuator = parts.load_optional(bundle, parts.PUNCTUATOR, Punctuator)
        marks = tuple(self.language.marks.get(mark, mark) for mark in CorpusConventions().marks)
        learned = parts.load_optional(bundle, parts.CONVENTIONS, CorpusConventions)
        conventions = learned or CorpusConventions(marks)
        self._kept_repeats = conventions.repeats
        self._inverse = InverseTextNormalizer(self.rules, conventions, self.punctuator)
        self._keeps_facts = keeping_facts(self.rules)
        self._keeps_values = keeping_values(self.language.numerals)
        self.repairer = self._load_repairer(bundle, settings, conventions.capitals)

    def clean(
        self, text: str, punctuation: Punctuation, skip: Collection[CleaningStep]
    ) -> CleanedText:
        """Cleans each line separately, and keeps the white space between lines."""
        changes: list[Change] = []

        def drop_noise(found: re.Match[str]) -> str:
            changes.append(Change("hesitations", found[0].rstrip(), ""))
            return ""

        def clean_line(found: re.Match[str]) -> str:
            stop_if_cancelled()
            line = self._clean_line(found[0], punctuation, skip)
            changes.extend(line.changes)
            return line.text

        if "hesitations" not in skip:
            text = _NOISE.sub(drop_noise, text)
        return CleanedText(_LINE.sub(clean_line, text), tuple(changes))

    def line(self, text: str) -> TranscriptLine:
        return TranscriptLine(self.language.unify(text), self.language)

    def spoken_words(self, text: str) -> list[str]:
        """A typed text as a recogniser would write it."""
        return self.rules.spoken_form(LabelledWords.of(self.line(text)).words)

    def fluent_line(self, text: str, skip: Collection[CleaningStep] = ()) -> TranscriptLine:
        """A line after the rule-based steps. Unpunctuated capitals are lower-cased."""
        line = TranscriptLine(text, self.language)
        if not line.is_typed:
            is_upper = self.language.spaced and text.isupper()
            plain = self.language.unify(text.lower() if is_upper else text)
            line = line if plain == text else TranscriptLine(plain, self.language)
        if "hesitations" not in skip:
            line.apply("hesitations", disfluency.drop_hesitations(line, self.rules))
        if "repeats" not in skip:
            line.apply("repeats", disfluency.drop_repeats(line, self.rules, self._kept_repeats))
            line.apply("repeats", disfluency.drop_repeated_marks(line))
        if "variants" not in skip:
            disfluency.apply_variants(line, self.rules)
        return line

    def _clean_line(
        self, text: str, punctuation: Punctuation, skip: Collection[CleaningStep]
    ) -> TranscriptLine:
        line = self.fluent_line(text, skip)
        # A recogniser that punctuates has a better language model than this one.
        typed = line.is_typed
        has_words = any(word[0].isalnum() for word in line.words)
        if self.repairer and has_words and not typed and "repair" not in skip:
            edits = self.repairer.edits(line)
            line.apply("repair", safe_edits(line, edits, self._keeps_facts))
        if "numbers" not in skip:
            digits = self._inverse.numbers(line, only_certain=typed)
            line.apply("numbers", safe_edits(line, digits, self._keeps_values))
        if has_words and not typed:
            if "punctuation" not in skip and punctuation != "implicit":
                marks = self._inverse.marks(line, punctuation)
                line.apply("punctuation", safe_edits(line, marks, self._keeps_values))
            self._inverse.restore_case(line, caseless=text.isupper() or text.islower())
        return line

    def _load_repairer(
        self, bundle: Bundle, settings: SpeechSettings, capitals: Collection[str]
    ) -> HomophoneRepairer | SpellingRepairer | None:
        search, rules = self.search, self.rules
        if search and (table := parts.load_optional(bundle, parts.CHARACTERS, PinyinTable)):
            channel = HomophoneChannel(search.vocabulary.words, table, rules)
            tuned = {EditKind[name]: costs for name, costs in settings.prices.items()}
            costs = tuned or channel.costs
            return HomophoneRepairer(search, channel, rules, costs, settings.confusions)
        if search and rules.phonetics:
            classes = parts.load_optional(bundle, parts.CLASSES, SpokenClasses)
            real = bundle.load(shared_parts.SOURCE_WORDS, Vocabulary)
            speller = Speller(search, classes, real, capitals, rules)
            return SpellingRepairer(speller, settings.spelling, settings.confusions)
        return None
