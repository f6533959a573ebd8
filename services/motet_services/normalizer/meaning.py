"""The meaning check: picks the hypotheses that keep the source's facts, whatever made them."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, zip_longest

from motet_models.bundle import Bundle, Draft
from motet_models.dictionary.coverage import KnownWords
from motet_models.parts import number_mode
from motet_models.rules.facts import masked
from motet_services.normalizer.values import ValueComparer
from motet_shared.languages import language, parse_pair
from motet_shared.languages.catalogue import script_class
from motet_shared.meaning.comparison import Analysis, MeaningComparer, Mismatch, analyse, compare
from motet_shared.meaning.contracts import UNTRANSLATED, CheckedList, MeaningWarning
from motet_shared.meaning.facts import (
    CURRENCY,
    NAME,
    NEGATION,
    NUMBER,
    QUESTION,
    TERM,
    Fact,
    MeaningRules,
)
from motet_shared.meaning.names import NameComparer, Renderings, learn_renderings
from motet_shared.nbest import UNLINKED, NBest
from motet_shared.sentence import Sentence
from motet_shared.symbols import marker, placeholder
from motet_shared.text.patterns import LazyPattern
from motet_shared.text.punctuation import CLAUSE_ENDS

_YEAR, _ANY_YEAR = placeholder("year"), "2000"
RENDERINGS = "name-renderings"
_PENALTIES = {NEGATION: 4, NUMBER: 3, CURRENCY: 3, TERM: 2, NAME: 2, QUESTION: 1}
_NOUNS = {QUESTION: "question word", TERM: "word"}
_SCOPE_TOKENS = 2
"""How many tokens after a negating word show what it negates."""

Tokens = Sequence[str]


def save_name_renderings(
    draft: Draft, sources: Sequence[Tokens], targets: Sequence[Tokens]
) -> None:
    """Learns how names are translated, from tokens in their own case."""
    cased, other = (sources, targets) if _source_is_cased(draft) else (targets, sources)
    draft.save(RENDERINGS, learn_renderings(cased, other))


def _source_is_cased(model: Bundle) -> bool:
    return "Latin" in language(parse_pair(model.card.pair)[0]).scripts


class MeaningChecker:
    """Spans are left out of the comparison, since every hypothesis has each of them once."""

    def __init__(self, bundle: Bundle, known: KnownWords | None) -> None:
        source, target = parse_pair(bundle.card.pair)
        renderings = bundle.load(RENDERINGS, Renderings) if RENDERINGS in bundle else {}
        self._comparer = MeaningComparer(source, target)
        self._names = NameComparer(renderings, _source_is_cased(bundle))
        self._known = known
        has_options = number_mode(bundle) == "options"
        self._values = ValueComparer(language(source), language(target)) if has_options else None
        scripts = language(source).scripts
        self._source_letter = LazyPattern(script_class(scripts) if scripts else r"\p{L}")

    def check(self, sentence: Sentence, nbest: NBest, keep: int) -> CheckedList:
        source = _analysed(self._comparer.source, sentence.tokens, sentence)
        best: list[int] = []
        least, faults, answer = -1, list[Mismatch](), list[str]()
        for rank in range(len(nbest)):
            words = nbest.hypothesis(rank)
            # Deep in a list, a word that only hints at a negation is likely there by chance.
            found = compare(source, _analysed(self._comparer.target, words, sentence), rank > 0)
            if source.facts and not found and any(each.kind == NEGATION for each in source.facts):
                found += self._moved_negations(sentence.tokens, words, nbest.alignment(rank))
            if self._values and all(each.fact.kind != NUMBER for each in found):
                found += self._values.mismatches(sentence, words)
            if sentence.unknown:
                found += self._with_guesses(sentence, words, nbest.alignment(rank))
            else:
                found += self._names.mismatches(sentence.tokens, words)
            penalty = sum(_PENALTIES[each.fact.kind] for each in found) if found else 0
            if not best or penalty < least:
                best, least, faults, answer = [rank], penalty, found, words
            elif penalty == least and len(best) < keep:
                best.append(rank)
            if not least and len(best) == keep:
                break
        warnings = [*_warnings(faults)] if faults else []
        if copied := set(answer).intersection(sentence.tokens):
            warnings += self._untranslated(sentence, copied)
        if sentence.unknown:
            warnings += _doubtful_names(sentence, answer)
        return CheckedList(
            nbest if len(best) == len(nbest) else nbest.take(best), (*warnings,), least
        )

    def _with_guesses(
        self, sentence: Sentence, words: Tokens, links: Sequence[int]
    ) -> Iterator[Mismatch]:
        """The names that differ, where a system may have translated an unknown word itself."""
        guessed = set[int]()
        for unknown in sentence.unknown:
            places = range(unknown.start, unknown.end)
            guessed.update(places)
            for span in (each for each in sentence.spans if each.position in places):
                copies = words.count(marker(span.position))
                if copies > 1:
                    yield Mismatch(Fact(NAME, span.text, span.text), is_dropped=False)
                elif not copies and unknown.start not in links:
                    yield Mismatch(Fact(NAME, unknown.word, unknown.word), is_dropped=True)
        translated = {word for word, link in zip(words, links, strict=True) if link in guessed}
        for mismatch in self._names.mismatches(sentence.tokens, words):
            if mismatch.is_dropped or mismatch.fact.words.lower() not in translated:
                yield mismatch

    def _moved_negations(
        self, tokens: Tokens, words: Tokens, links: Sequence[int]
    ) -> Iterator[Mismatch]:
        """A negation that now stands before the words of a clause that had none."""
        if CLAUSE_ENDS.isdisjoint(tokens):
            return
        rules = self._comparer.source
        clause_of = [*accumulate(token in CLAUSE_ENDS for token in tokens)]
        negated = {
            clause: token
            for clause, token in zip(clause_of, tokens, strict=True)
            if rules.may_negate(token)
        }
        for at, link in enumerate(links):
            if link == UNLINKED or clause_of[link] not in negated:
                continue
            if words[at] in self._comparer.target.negators:
                scope = slice(at + 1, at + 1 + _SCOPE_TOKENS)
                clauses = [clause_of[each] for each in links[scope] if each != UNLINKED]
                is_open = all(map(str.isalpha, words[scope])) and len(clauses) == _SCOPE_TOKENS
                if is_open and negated.keys().isdisjoint(clauses):
                    yield Mismatch(Fact(NEGATION, "", negated[clause_of[link]]), is_dropped=True)

    def _untranslated(self, sentence: Sentence, copied: set[str]) -> Iterator[MeaningWarning]:
        """Words that no rule translates, and that were copied. A name may be meant to stay."""
        for word in sorted(copied, key=sentence.tokens.index):
            if not self._known or self._known.has_rule(word) or not word.replace("-", "").isalpha():
                continue
            is_name = word not in sentence.text and not sentence.text.lower().startswith(word)
            if self._source_letter.compiled.match(word) and not is_name:
                message = f"“{word}” is not translated: the model does not know it"
                yield MeaningWarning(UNTRANSLATED, message, word, word)


def _doubtful_names(sentence: Sentence, answer: Tokens) -> Iterator[MeaningWarning]:
    for unknown in sentence.unknown:
        places = range(unknown.start, unknown.end) if unknown.is_doubtful else ()
        spelt = (
            s.text for s in sentence.spans if s.position in places and marker(s.position) in answer
        )
        if name := " ".join(spelt):
            message = f"“{unknown.word}” was taken for a name, and written “{name}”"
            yield MeaningWarning(NAME, message, unknown.word, name)


def _analysed(rules: MeaningRules, tokens: Tokens, sentence: Sentence) -> Analysis:
    """Takes the sentence's own tokens or a translation's. Each span but a year is a MASK."""
    if sentence.spans:
        kinds = {marker(span.position): sentence.tokens[span.position] for span in sentence.spans}
        unmarked = (kinds.get(token, token) for token in tokens)
        tokens = masked(_ANY_YEAR if token == _YEAR else token for token in unmarked)
    return analyse(rules, rules.separator.join(tokens))


def _warnings(mismatches: Sequence[Mismatch]) -> Iterator[MeaningWarning]:
    """A fact that is lost and one of its kind that is new make one warning."""
    for kind in dict.fromkeys(each.fact.kind for each in mismatches):
        lost, added = (
            [
                fact.words
                for fact, is_dropped in mismatches
                if fact.kind == kind and is_dropped == side
            ]
            for side in (True, False)
        )
        noun = _NOUNS.get(kind, kind)
        for source, target in zip_longest(lost, added, fillvalue=""):
            if source and target:
                message = f"the {noun} “{source}” may have become “{target}”"
            elif source:
                message = f"the translation may have lost the {noun} “{source}”"
            else:
                message = f"the translation may have added the {noun} “{target}”"
            yield MeaningWarning(kind, message, source, target)
