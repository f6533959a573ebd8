"""The decoders that work bottom-up, against an enumeration of every derivation.

Their grammars are made up here, so that neither extraction nor the rule table vouches for itself.
"""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import product

import numpy as np
import pytest

from motet_models.arrays.compiled import kernel
from motet_models.arrays.ragged import Ragged
from motet_models.arrays.table import new_table, set_default
from motet_models.arrays.types import frozen
from motet_models.arrays.vocabulary import BEGIN, UNKNOWN
from motet_models.classify.features import feature_keys, summed_weights
from motet_models.reorder.bracketing import bracketing_logprobs
from motet_models.rules.labels import LABEL_SYMBOLS, NO_LABEL
from motet_models.rules.meaning import CONTENT_FEATURES, FACT_FEATURES
from motet_models.rules.ruleset import RuleSet
from motet_models.rules.table import (
    COPY_RULE,
    FIRST_EXTRACTED_RULE,
    GLUE_RULE,
    INVERTED_RULE,
    STRAIGHT_RULE,
    for_every_rule,
)
from motet_models.search.scorers.labels import merge_key
from motet_models.search.searcher import Searcher
from motet_models.search.spec import DecoderInput
from motet_models.search.storage import DECODERS, load_system, start_system
from tests.models.search.toy import (
    SOURCE,
    TARGET,
    UNBOUNDED,
    Rule,
    Toy,
    assert_lists_the_best,
    options,
    weighted,
)

GLUE = Rule((-1, -2), (), {}, number=GLUE_RULE)
MERGES = (STRAIGHT_RULE, INVERTED_RULE)
MERGE_RULES = {
    (-1, -2): [
        Rule((-1, -2), (), {}, number=STRAIGHT_RULE),
        Rule((-2, -1), (), {}, number=INVERTED_RULE),
    ]
}
LABELS = NP, VP, S = 2, 4, 6  # a merge's key would confuse neighbours
OPEN_CLASSES = (NP, S)
LESSONS = pytest.mark.parametrize(("seed", "order"), [(0, 3), (1, 5), (2, 2), (4, 1)])


@dataclass
class LabelledRule(Rule):
    root: int = NO_LABEL
    slots: tuple = ()


@dataclass(eq=False)
class Node:
    rule: Rule
    start: int
    end: int
    tails: tuple = ()

    @cached_property
    def parts(self):
        """Its words and tails, in the target's order."""
        return [
            part if isinstance(part, str) else self.tails[-1 - part] for part in self.rule.target
        ]

    @cached_property
    def words(self):
        return tuple(word for part in self.parts for word in getattr(part, "words", [part]))

    def id_of(self, word):
        return UNKNOWN if self.rule.number == COPY_RULE else TARGET.ids([word])[0]


START = Node(Rule((), (), {}), 0, 0)


class Oracle:
    def __init__(self, toy, name, sentence, rules=None):
        self.toy, self.rules, self.source = toy, rules or toy.ranked_rules(name), sentence.tokens
        self.stops_at_commas = "btg" in name
        self.spec, _ = load_system(toy.draft, name)
        self.weights = self.spec.settings.weights
        self.batch = DecoderInput([sentence], SOURCE.encode([self.source]), len(self.source))
        for method in ("blocks", "score", "edges", "order", "spans"):
            setattr(self, method, cache(getattr(self, method)))

    def derivations(self):
        prefixes = [[START]]
        for end in range(1, len(self.source) + 1):
            pairs = (product(prefixes[middle], self.blocks(middle, end)) for middle in range(end))
            prefixes.append([Node(GLUE, 0, end, tails) for some in pairs for tails in some])
        lm_score = cache(self.toy.lm_score)
        return [
            (goal.words, self.score(goal) + self.weights["lm"] * lm_score(goal.words))
            for goal in prefixes[-1]
        ]

    def blocks(self, start, end):
        found = [Node(rule, start, end) for rule in options(self.rules, self.source[start:end])]
        if not (self.stops_at_commas and "," in self.source[start:end]):
            for pattern, holes in self.patterns(start, end):
                if holes and holes[0] != (start, end):
                    choices = product(
                        self.rules.get(pattern, []), *(self.blocks(*hole) for hole in holes)
                    )
                    found += [Node(rule, start, end, tuple(tails)) for rule, *tails in choices]
        return found

    def patterns(self, start, end, slot=-1):
        if start == end:
            yield (), ()
            return
        for rest, holes in self.patterns(start + 1, end, slot):
            yield (self.source[start], *rest), holes
        for middle in range(start + 1, end + 1) if slot >= -2 else ():
            for rest, holes in self.patterns(middle, end, slot - 1):
                yield (slot, *rest), ((start, middle), *holes)

    def spans(self, *edges):
        return np.array(edges[:-1]), np.array(edges[1:])

    def score(self, node):
        if node is START:
            return 0.0
        features, is_first_glue = Counter(node.rule.features), START in node.tails
        features.update(glue=node.rule is GLUE, inversions=node.rule.number == INVERTED_RULE)
        if (
            "order" in self.weights
            and node.rule.number in (GLUE_RULE, *MERGES)
            and not is_first_glue
        ):
            left, right = node.tails
            inversion = self.order(
                self.edges(left) + self.edges(right), left.start, left.end, right.end
            )
            features["order"] = math.log(inversion if features["inversions"] else 1 - inversion)
        if "bracketing" in self.weights and not is_first_glue:
            where = self.batch.text, self.batch.trees, *self.spans(node.start, node.end)
            features["bracketing"] = bracketing_logprobs(self.spec.bracketing, *where)[0]
        return weighted(features, self.weights) + sum(map(self.score, node.tails))

    def edges(self, node):
        """The ids of a node's first and last word."""
        if node is START:
            return BEGIN, BEGIN
        return tuple(
            node.id_of(node.parts[end])
            if isinstance(node.parts[end], str)
            else self.edges(node.parts[end])[end]
            for end in (0, -1)
        )

    def order(self, target_words, start, middle, end):
        classifier = self.spec.order_model.classifier
        described = np.array(self.spec.span_features(self.batch)(*self.spans(start, middle, end)))
        values = np.array([*target_words, *described.T.ravel()], np.int32).reshape(-1, 1)
        odds = classifier.bias + summed_weights(classifier, frozen(feature_keys(values)))[0]
        return 1 / (1 + math.exp(-odds))


def root_of(node):
    return getattr(node.rule, "root", NO_LABEL)


class HardLabelOracle(Oracle):
    def blocks(self, start, end):
        """Those whose slots have the right labels, and then one unary rule over each."""
        found = [*filter(self.is_matched, super().blocks(start, end))]
        above = (Node(rule, start, end, (tail,)) for rule in self.rules[-1,] for tail in found)
        return [*found, *filter(self.is_matched, above)]

    def is_matched(self, node):
        return all(
            wanted in (OPEN_CLASSES if root_of(tail) == NO_LABEL else [root_of(tail)])
            for wanted, tail in zip(getattr(node.rule, "slots", ()), node.tails, strict=True)
        )


SOFT_MERGES = {(NP, VP, False): (-0.5, S), (VP, NP, True): (-1.0, VP), (NP, NP, False): (-2.0, NP)}


class SoftLabelOracle(Oracle):
    def score(self, node):
        return super().score(node) + weighted(self.label(node)[0], self.weights)

    def label(self, node):
        """The node's label features, and its label."""
        if node is START or node.rule is GLUE:
            return {}, NO_LABEL
        found = [self.label(tail)[1] for tail in node.tails]
        if node.rule.number not in MERGES:
            pairs = zip(getattr(node.rule, "slots", ()), found, strict=True)
            return {"mismatches": sum(one != other for one, other in pairs)}, root_of(node)
        logprob, root = SOFT_MERGES.get((*found, node.rule.number == INVERTED_RULE), (0, NO_LABEL))
        return {"merges": logprob, "mismatches": 2 * (root == NO_LABEL)}, root


def random_grammar(toy, sources):
    """Labelled rules for source sides in which digits are slots."""
    pick, rules = toy.random, defaultdict(list)
    for text in sources.split():
        source = tuple(-int(symbol) if symbol.isdigit() else symbol for symbol in text)
        slots = [symbol for symbol in source if isinstance(symbol, int)]
        words = pick.choices("abcde", k=pick.randint(not slots, 2))
        target = tuple(pick.sample([*slots, *words], len(slots) + len(words)))
        features = {"phrase-forward": -3 * pick.random(), "words": len(words), "phrases": 1}
        root = pick.choice(LABELS)
        labels = tuple(pick.choices(LABELS, k=len(slots)))
        rule = LabelledRule(
            target, (), features, number=FIRST_EXTRACTED_RULE, root=root, slots=labels
        )
        rules[source].append(rule)
    return dict(rules)


def save_grammar(toy, name, grammar, are_hard=False, merges=False):
    """Gives the root's label and those of the slots, for every rule of the table."""
    rows = [(source, rule) for source, rules in grammar.items() for rule in rules]

    def encoded(symbols, words):
        return [each if isinstance(each, int) else words.ids([each])[0] for each in symbols]

    sources = Ragged.of(
        [
            encoded(source, SOURCE) + [LABEL_SYMBOLS - label for label in rule.slots * are_hard]
            for source, rule in rows
        ]
    )
    targets = Ragged.of([encoded(rule.target, TARGET) for _, rule in rows])
    links = np.full(len(targets.values), -1, np.int32)
    features = np.array([[rule.features["phrase-forward"]] for _, rule in rows], np.float32)
    reordering = np.empty((len(rows), 0), np.float32)
    rules = RuleSet(sources, targets, links, ("phrase-forward",), features, reordering)
    labels = [(rule.root, *rule.slots, NO_LABEL, NO_LABEL)[:3] for _, rule in rows]
    table = DECODERS[name].save_rules(toy.draft, rules, merges)
    return for_every_rule(table, np.array(labels, np.int32))


def phrases_of(toy):
    return {
        source: [replace(rule, number=FIRST_EXTRACTED_RULE) for rule in rules]
        for source, rules in toy.rules.items()
    }


def with_borrowed_words(toy, grammar):
    words = {source: rules for source, rules in phrases_of(toy).items() if len(source) == 1}
    return words | grammar


def started(toy, name, **weights):
    start_system(toy.draft, name, DECODERS[name].initial.with_weights(weights))
    return Searcher(toy.draft, name)


def assert_equals_brute_force(toy, name, searcher, oracle, rules):
    sentences = [toy.parsed(toy.sentence(length, "AABBCD,")) for length in (1, 2, 3, 3, 4, 4)]
    for sentence, nbest in zip(sentences, searcher.search(sentences, 60, **UNBOUNDED), strict=True):
        assert_lists_the_best(nbest, oracle(toy, name, sentence, rules).derivations(), 60)


@pytest.mark.parametrize("name", ["btg-bound", "btg-lar", "btg-unibrack"])
@LESSONS
def test_merges_equal_brute_force(tmp_path, name, seed, order):
    toy = Toy(tmp_path, seed, order)
    searcher = toy.searcher(name, dict.fromkeys(CONTENT_FEATURES + FACT_FEATURES, 0))
    assert_equals_brute_force(toy, name, searcher, Oracle, phrases_of(toy) | MERGE_RULES)


GAPPED = "A A B B AB BA A1 B1 1A 1B 1, 1A2 1B2 A1B A12 1,2"


@LESSONS
def test_rules_with_gaps_equal_brute_force(tmp_path, seed, order):
    toy = Toy(tmp_path, seed, order)
    grammar = random_grammar(toy, GAPPED)
    save_grammar(toy, "hiero", grammar)
    searcher = started(toy, "hiero", glue=-0.1)
    assert_equals_brute_force(toy, "hiero", searcher, Oracle, with_borrowed_words(toy, grammar))


@LESSONS
def test_labelled_rules_equal_brute_force(tmp_path, seed, order):
    toy = Toy(tmp_path, seed, order)
    grammar = random_grammar(toy, f"{GAPPED} A1 B1 1A 1B 12 12 12 12 1 1")
    toy.draft.save("ghkm-roots", save_grammar(toy, "ghkm", grammar, are_hard=True)[:, 0])
    toy.draft.save("ghkm-fits", Ragged.of([OPEN_CLASSES, *([label] for label in range(1, S + 1))]))
    rules = with_borrowed_words(toy, grammar)
    assert_equals_brute_force(toy, "ghkm", started(toy, "ghkm"), HardLabelOracle, rules)


@kernel
def merge_table(merges, values):
    table = new_table(len(values))
    for (left, right, is_inverted), value in zip(merges, values):  # noqa: B905
        set_default(table, merge_key(left, right, is_inverted), value)
    return table


def test_an_older_models_labels_are_still_matched_softly(tmp_path):
    toy = Toy(tmp_path, seed=0)
    grammar = random_grammar(toy, GAPPED)
    toy.draft.save("ghkm-labels", save_grammar(toy, "ghkm", grammar, merges=True))
    values = [
        int(np.float32(one).view(np.int32)) << 32 | root for one, root in SOFT_MERGES.values()
    ]
    toy.draft.save("ghkm-merges", merge_table(np.array([*SOFT_MERGES]), np.array(values)))
    searcher = started(toy, "ghkm", mismatches=-0.07, merges=0.05, inversions=-0.02)
    rules = with_borrowed_words(toy, grammar) | MERGE_RULES
    assert_equals_brute_force(toy, "ghkm", searcher, SoftLabelOracle, rules)
