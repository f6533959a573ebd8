"""The meaning check: picks the hypotheses that keep the source's facts, whatever made them."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, zip_longest

from motet_models.bundle import Bundle, Draft
from motet_models.dictionary.coverage import KnownWords
from motet_shared.languages import language, parse_pair
from motet_shared.languages.catalogue import script_class
from motet_shared.meaning.comparison import Analysis, MeaningComparer, Mismatch, analyse, compare
from motet_shared.meaning.contracts import UNTRANSLATED, CheckedList, MeaningWarning
from motet_shared.meaning.facts import CURRENCY, NAME, NEGATION, NUMBER, QUESTION, TERM, Fact
from motet_shared.meaning.names import NameComparer, Renderings, learn_renderings
from motet_shared.nbest import UNLINKED, NBest
from motet_shared.sentence import Sentence
from motet_shared.text.patterns import LazyPattern
from motet_shared.text.punctuation import CLAUSE_ENDS
from motet_shared.text.spans import MASK

_RENDERINGS = "name-renderings"
_PENALTIES = {NEGATION: 4, NUMBER: 3, CURRENCY: 3, TERM: 2, NAME: 2, QUESTION: 1}
_NOUNS = {QUESTION: "yes-or-no particle", TERM: "word"}
_SCOPE_TOKENS = 2
"""How many tokens after a negating word show what it negates."""

Tokens = Sequence[str]


def save_name_renderings(
    draft: Draft, sources: Sequence[Tokens], targets: Sequence[Tokens]
) -> None:
    """Learns how names are translated, from tokens in their own case."""
    cased, other = (sources, targets) if _source_is_cased(draft) else (targets, sources)
    draft.save(_RENDERINGS, learn_renderings(cased, other))


def _source_is_cased(model: Bundle) -> bool:
    return "Latin" in language(parse_pair(model.card.pair)[0]).scripts


class MeaningChecker:
    """Spans are left out of the comparison, since every hypothesis has each of them once."""

    def __init__(self, bundle: Bundle, known: KnownWords | None) -> None:
        source, target = parse_pair(bundle.card.pair)
        renderings = bundle.load(_RENDERINGS, Renderings) if _RENDERINGS in bundle else {}
        self._comparer = MeaningComparer(source, target)
        self._names = NameComparer(renderings, _source_is_cased(bundle))
        self._known = known
        scripts = language(source).scripts
        self._source_letter = LazyPattern(script_class(scripts) if scripts else r"\p{L}")

    def check(self, sentence: Sentence, nbest: NBest, keep: int) -> CheckedList:
        source = analyse(self._comparer.source, _joined(sentence.tokens))
        best: list[int] = []
        least, faults = -1, list[Mismatch]()
        for rank in range(len(nbest)):
            found = self._mismatches(sentence, source, nbest, rank)
            penalty = sum(_PENALTIES[each.fact.kind] for each in found)
            if not best or penalty < least:
                best, least, faults = [rank], penalty, found
            elif penalty == least and len(best) < keep:
                best.append(rank)
            if not least and len(best) == keep:
                break
        chosen = nbest if len(best) == len(nbest) else nbest.take(best)
        warnings = *_warnings(faults), *self._untranslated(sentence, chosen.hypothesis(0))
        return CheckedList(chosen, warnings, least)

    def _mismatches(
        self, sentence: Sentence, source: Analysis, nbest: NBest, rank: int
    ) -> list[Mismatch]:
        words = nbest.hypothesis(rank)
        # Deep in a list, a word that only hints at a negation is likely there by chance.
        found = compare(source, analyse(self._comparer.target, _joined(words)), strict=rank > 0)
        if not found and source.facts and not CLAUSE_ENDS.isdisjoint(sentence.tokens):
            found += self._moved_negations(sentence.tokens, words, nbest.alignment(rank))
        return found + self._names.mismatches(sentence.tokens, words)

    def _moved_negations(
        self, tokens: Tokens, words: Tokens, links: Sequence[int]
    ) -> Iterator[Mismatch]:
        """A negation that now stands before the words of a clause that had none."""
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

    def _untranslated(self, sentence: Sentence, words: Tokens) -> Iterator[MeaningWarning]:
        """Words that no rule translates, and that were copied. A name may be meant to stay."""
        for word in dict.fromkeys(filter(words.__contains__, sentence.tokens)):
            if not self._known or self._known.has_rule(word) or word.startswith("<"):
                continue
            is_name = word not in sentence.text and not sentence.text.lower().startswith(word)
            if self._source_letter.compiled.match(word) and not is_name:
                message = f"“{word}” is not translated: the model does not know it"
                yield MeaningWarning(UNTRANSLATED, message, word, word)


def _joined(tokens: Tokens) -> str:
    return " ".join([MASK if token[0] == "<" and token[-1] == ">" else token for token in tokens])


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
