"""The decoders that work bottom-up, against an enumeration of every derivation."""

import math
from collections import Counter
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import product

import numpy as np
import pytest

from motet_models.arrays import bits
from motet_models.arrays.compiled import kernel
from motet_models.arrays.types import Ints, frozen
from motet_models.arrays.vocabulary import BEGIN, UNKNOWN
from motet_models.classify.features import feature_keys, summed_weights
from motet_models.lm.dependency import DependencyModel
from motet_models.lm.model import EMPTY_CONTEXT, advance, advance_over
from motet_models.reorder.bracketing import bracketing_logprobs
from motet_models.rules.dependency import TOP
from motet_models.rules.table import COPY_RULE, GLUE_RULE, INVERTED_RULE, STRAIGHT_RULE
from motet_models.search.families import ChartDecoderSpec
from motet_models.search.spec import DecoderInput
from motet_models.search.storage import DECODERS, load_system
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
    def __init__(self, toy, name, sentence):
        self.toy, self.rules, self.source = toy, toy.ranked_rules(name), sentence.tokens
        self.spec, _ = load_system(toy.draft, name)
        self.weights = self.spec.settings.weights
        self.batch = DecoderInput([sentence], SOURCE.encode([self.source]), len(self.source))
        for method in ("blocks", "score", "edges", "head", "label", "order", "spans"):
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
        if self.spec.takes_slots(self.batch, *self.spans(start, end))[0]:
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
        if "dependency-lm" in self.weights:
            features["dependency-lm"] = self.head(node)[0]
        if "mismatches" in self.weights:
            features.update(self.label(node)[0])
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

    def head(self, node):
        """What the node adds to the dependency model's score, and (word, before, after)."""
        if node.rule is GLUE:
            return 0.0, None
        model = self.toy.draft.load("dependency-lm", DependencyModel)
        heads = [
            (node.id_of(part), (), ()) if isinstance(part, str) else self.head(part)[1]
            for part in node.parts
        ]
        unigrams = model.lm.states["logprob"][1:].tolist()

        def attach(head, side, dependent):
            word, *sides = head
            history = [BEGIN, (1 + side) * model.vocabulary_size + word, *sides[side]]
            sides[side] += (dependent[0],)
            return conditional(model.lm, history, dependent[0]) - unigrams[dependent[0]], (
                word,
                *sides,
            )

        if node.rule.number in MERGES:
            return max(
                attach(heads[0], 1, heads[1]), attach(heads[1], 0, heads[0]), key=lambda way: way[0]
            )
        rule = self.spec.table.rules[node.rule.number]
        structure = (
            self.spec.extra_scorers[-1]
            .structures[rule["first_symbol"] : rule["last_symbol"]]
            .tolist()
        )
        total = sum(unigrams[node.id_of(part)] for part in node.parts if isinstance(part, str))
        for place, governor in sorted(
            enumerate(structure), key=lambda pair: abs(pair[0] - pair[1])
        ):
            if governor >= 0:
                gain, heads[governor] = attach(heads[governor], int(place > governor), heads[place])
                total += gain
        return total, heads[structure.index(TOP)]

    def label(self, node):
        """The node's label features, and its label."""
        if node.rule is GLUE:
            return {}, 0
        found = [self.label(tail)[1] for tail in node.tails]
        if node.rule.number not in MERGES:
            own, *wanted = self.toy.draft.load("ghkm-labels", Ints)[node.rule.number].tolist()
            return {
                "mismatches": sum(one != other for one, other in zip(wanted, found, strict=False))
            }, own
        key = 0 + (node.rule.number == INVERTED_RULE)
        for label in found:
            key = extend_hash(key, label)
        if (merge := dict(self.spec.scorers.second.merges.tolist()).get(key)) is None:
            return {"mismatches": 2}, 0
        return {"merges": float(np.int32(merge >> 32).view(np.float32))}, merge & 0xFFFF_FFFF


@kernel
def conditional_logprob(lm, history, word):
    return advance(lm, advance_over(lm, EMPTY_CONTEXT, history)[1], word)[0]


def conditional(lm, history, word):
    return conditional_logprob(lm, np.array(history, np.int32), word)


@kernel
def extend_hash(digest, value):
    return bits.extend_hash(digest, value)


@pytest.mark.parametrize(
    "name", [name for name, spec in DECODERS.items() if issubclass(spec, ChartDecoderSpec)]
)
@pytest.mark.parametrize(("seed", "order"), [(0, 3), (1, 5), (2, 2), (4, 1)])
def test_an_unbounded_beam_equals_brute_force(tmp_path, name, seed, order):
    toy = Toy(tmp_path, seed, order)
    searcher = toy.searcher(name, table_limit=2)
    sentences = [toy.parsed(toy.sentence(length, "AABBCD,")) for length in (1, 2, 3, 3, 4, 4)]
    for sentence, nbest in zip(sentences, searcher.search(sentences, 60, **UNBOUNDED), strict=True):
        assert_lists_the_best(nbest, Oracle(toy, name, sentence).derivations(), 60)
