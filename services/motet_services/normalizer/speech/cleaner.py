"""The steps from one hypothesis to the text that would have been typed."""

import re
from collections.abc import Collection

from motet_models import parts as shared_parts
from motet_models.arrays.vocabulary import Vocabulary
from motet_models.bundle import Bundle
from motet_models.speech.channel import Channel, Kind
from motet_models.speech.homophones import Characters, Homophones
from motet_models.speech.lattice import LatticeSearch
from motet_models.speech.line import Line
from motet_models.speech.misspellings import Misspellings
from motet_models.speech.punctuation import Punctuator
from motet_models.speech.repair import Repairer, price_table
from motet_services.normalizer.speech import parts
from motet_services.normalizer.speech.disfluency import (
    drop_hesitations,
    drop_repeated_marks,
    drop_repeats,
    respell,
)
from motet_services.normalizer.speech.inverse_normalizer import InverseTextNormalizer
from motet_services.normalizer.speech.languages import speech_rules
from motet_services.normalizer.speech.parts import CorpusConventions, Settings
from motet_shared.languages import language, parse_pair
from motet_shared.speech.contracts import Change, Cleaned, CleaningStep, Punctuation

_LINE = re.compile(r"\S(?:[^\t\n\v\f\r\x85\u2028\u2029]*\S)?")
# How recognisers note what is no speech: [BLANK_AUDIO], [noise], <unk>, <sil>.
_NOISE = re.compile(
    r"[\[<](?:blank_audio|noise|music|laugh(?:ter|s)?|silence|sil|inaudible|applause|unk)[\]>] ?",
    re.IGNORECASE,
)


class Cleaner:
    """A model without parts for speech, such as an imported one, is served by the rules alone."""

    def __init__(self, bundle: Bundle, settings: Settings) -> None:
        self._bundle = bundle
        self.language = language(parse_pair(bundle.card.pair)[0])
        self.rules = speech_rules(self.language.code)
        self.spoken = bundle.load(parts.SPOKEN, LatticeSearch) if parts.SPOKEN in bundle else None
        self.punctuator = (
            bundle.load(parts.PUNCTUATOR, Punctuator) if parts.PUNCTUATOR in bundle else None
        )
        plain = CorpusConventions(
            tuple(self.language.marks.get(mark, mark) for mark in CorpusConventions().marks)
        )
        self._habits = (
            bundle.load(parts.HABITS, CorpusConventions) if parts.HABITS in bundle else plain
        )
        self._typist = InverseTextNormalizer(self.rules, self._habits, self.punctuator)
        self.channel = self._load_channel()
        self._repairer = None
        if self.spoken and self.channel:
            self._repairer = Repairer(self.spoken, self.channel, self.rules, settings.confusions)
        tuned = {Kind[name]: prices for name, prices in settings.prices.items()}
        self._prices = price_table(tuned or (self.channel.prices if self.channel else {}))

    def clean(self, text: str, punctuation: Punctuation, skip: Collection[CleaningStep]) -> Cleaned:
        """Line by line. The layout stays."""
        changes: list[Change] = []

        def drop_noise(found: re.Match[str]) -> str:
            changes.append(Change("hesitations", found[0].rstrip(), ""))
            return ""

        def clean_line(found: re.Match[str]) -> str:
            line = self._clean_line(found[0], punctuation, skip)
            changes.extend(line.changes)
            return line.text

        if "hesitations" not in skip:
            text = _NOISE.sub(drop_noise, text)
        return Cleaned(_LINE.sub(clean_line, text), tuple(changes))

    def fluent_line(self, text: str, skip: Collection[CleaningStep] = ()) -> Line:
        """A line after the rules. Without marks, capitals throughout say nothing, and go."""
        line = Line(text, self.language)
        if not line.is_typed:
            plain = self.language.unify(
                text.lower() if self.language.spaced and text.isupper() else text
            )
            line = line if plain == text else Line(plain, self.language)
        if "hesitations" not in skip:
            line.apply("hesitations", drop_hesitations(line, self.rules))
        if "repeats" not in skip:
            line.apply("repeats", drop_repeats(line, self.rules, self._habits.repeats))
            line.apply("repeats", drop_repeated_marks(line))
        if "variants" not in skip:
            respell(line, self.rules)
        return line

    def _clean_line(
        self, text: str, punctuation: Punctuation, skip: Collection[CleaningStep]
    ) -> Line:
        line = self.fluent_line(text, skip)
        # A recogniser that punctuates has a better language model than this one.
        typed = line.is_typed
        has_words = any(word[0].isalnum() for word in line.words)
        if self._repairer and has_words and not typed and "repair" not in skip:
            line.apply("repair", self._repairer.edits(self._repairer.lattice(line), self._prices))
        if "numbers" not in skip:
            line.apply("numbers", self._typist.numbers(line, only_certain=typed))
        if has_words and not typed:
            if "punctuation" not in skip and punctuation != "implicit":
                line.apply("punctuation", self._typist.marks(line, punctuation))
            self._typist.restore_case(line, caseless=text.isupper() or text.islower())
        return line

    def _load_channel(self) -> Channel | None:
        if not self.spoken:
            return None
        words = self.spoken.vocabulary.words
        if parts.CHARACTERS in self._bundle:
            return Homophones(words, self._bundle.load(parts.CHARACTERS, Characters), self.rules)
        if self.rules.sounds:
            real = self._bundle.load(shared_parts.SOURCE_WORDS, Vocabulary)
            return Misspellings(words, real, self.rules.sounds, self.rules)
        return None
