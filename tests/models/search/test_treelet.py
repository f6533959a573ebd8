"""The treelet decoder, against an enumeration of every target tree."""

import math
import random
from collections import Counter
from dataclasses import dataclass, replace
from functools import cache
from itertools import pairwise, product

import numpy as np
import pytest

from motet_models.arrays.ragged import Ragged
from motet_models.arrays.vocabulary import UNKNOWN
from motet_models.reorder.head_relative import (
    HEAD,
    SIDE,
    PositionModel,
    position_odds,
    train_position_model,
)
from motet_models.rules.dependency import TOP
from motet_models.rules.ruleset import RuleSet
from motet_models.search.decoders.treelet import Treelet
from motet_models.search.searcher import Searcher
from motet_models.search.storage import start_system
from motet_models.syntax.trees import pack_trees
from motet_shared.sentence import MAX_SENTENCE_TOKENS, Sentence, Tree
from tests.models.search.toy import SOURCE, TARGET, UNBOUNDED, Toy, assert_lists_the_best, weighted
from tests.random_trees import ancestors, labelled, packed, random_heads, source_treelets, tops_of

# The source, the target, and for each target word its link and its head. D has no rule.
GRAMMAR = [
    ("A", "a", [0], [TOP]),
    ("A", "ea", [-1, 0], [1, TOP]),
    ("B", "b", [0], [TOP]),
    ("C", "cde", [0, 0, -1], [1, TOP, 1]),
    ("AB", "ba", [1, 0], [TOP, 0]),
    ("BA", "cea", [0, -1, 1], [2, 0, TOP]),
    ("AA", "d", [1], [TOP]),
    ("BB", "bb", [0, 1], [1, TOP]),
    ("ABA", "dab", [2, 0, 1], [TOP, 2, 0]),
]
COSTS = [-0.3 * (1 + number % 4) for number in range(len(GRAMMAR))]


@dataclass(frozen=True)
class Word:
    text: str
    link: int
    treelet: int
    """The first top of the treelet that made it."""
    dependents: tuple = ((), ())
    """Before it and after it, nearest first."""

    def in_order(self):
        before, after = self.dependents
        left, right = ([each.in_order() for each in side] for side in (before[::-1], after))
        return [word for words in (*left, [self], *right) for word in words]

    def with_dependent(self, head, dependent):
        """Each tree in which the word `head` has that new dependent."""
        for side, own in enumerate(self.dependents):
            grown = [
                (*own[:at], other, *own[at + 1 :])
                for at, each in enumerate(own)
                for other in each.with_dependent(head, dependent)
            ]
            if (self.text, self.link, self.treelet) == head:
                grown += [(*own[:at], dependent, *own[at:]) for at in range(len(own) + 1)]
            for new in grown:
                sides = (new, self.dependents[1]) if side == 0 else (self.dependents[0], new)
                yield replace(self, dependents=sides)


class Oracle:
    def __init__(self, toy, weights, tokens, heads):
        self.toy, self.weights, self.tokens, self.heads = toy, weights, tokens, heads
        self.treelets = [*source_treelets(heads)]
        model, trees = toy.draft.load("treelet-positions", PositionModel), packed([heads])
        self.source_odds = position_odds(model, SOURCE.encode([tokens]), trees, trees.heads)
        self.target_odds, self.translations = model.target_odds, cache(self.translations)

    def derivations(self):
        roots = [(token,) for token, head in enumerate(self.heads) if head == token]
        for trees in product(*map(self.translations, roots)):
            words = [word for tree, _ in trees for word in tree.in_order()]
            features = Counter(lm=self.toy.lm_score([word.text for word in words]))
            for one, other in pairwise(word for word in words if word.link >= 0):
                if one.treelet != other.treelet and other.link < one.link:
                    features.update({"inversions": 1, "inversion-distance": one.link - other.link})
            for word in words:
                self.add_positions(word, features)
            score = weighted(features, self.weights) + sum(score for _, score in trees)
            yield tuple(word.text for word in words), score

    def add_positions(self, head, features):
        for side, dependents in enumerate(head.dependents):
            for rank, word in enumerate(dependents):
                if word.treelet != head.treelet:
                    ids = [
                        TARGET.ids([each.text])[0] if each.text.islower() else UNKNOWN
                        for each in (word, head)
                    ]
                    odds = self.source_odds[word.treelet] + self.target_odds[[0, 1], ids].sum(
                        axis=0
                    )
                    yes, beyond = 1 / (1 + np.exp(-odds)), slice(1 + 3 * side, 4 + 3 * side)
                    places = np.cumprod([1, *yes[beyond]]) * [*(1 - yes[beyond]), 1]
                    features["side"] += math.log(yes[0] if side else 1 - yes[0])
                    features["position"] += math.log(places[min(rank, 3)])

    def translations(self, tops):
        """(A target tree, its rules' score) for the subtrees of a word or of adjacent siblings."""
        found = []
        for tokens in (each for each in self.treelets if tuple(tops_of(self.heads, each)) == tops):
            source = "".join(self.tokens[at] for at in tokens)
            rules = [
                (*rule[1:], {"phrase-forward": cost})
                for rule, cost in zip(GRAMMAR, COSTS, strict=True)
                if rule[0] == source
            ]
            for target, links, heads, features in (
                [("D", [0], [TOP], {"unknown": -100})] if source == "D" else rules
            ):
                words = [
                    Word(text, tokens[link] if link >= 0 else -1, tops[0])
                    for text, link in zip(target, links, strict=True)
                ]
                score = weighted(features | {"words": len(words), "phrases": 1}, self.weights)
                found += self.completions(tops, tokens, words, tree_of(words, heads), score)
        return found

    def completions(self, tops, tokens, words, treelet, score):
        left_out = [at for at, head in enumerate(self.heads) if head in tokens and at not in tokens]
        own = [at for at in left_out if (self.heads[at],) == tops]
        lower = [(at,) for at in left_out if at not in own]
        for runs in partitions(own):
            trees = [(treelet, score)]
            for run in (*lower, *runs):
                above = [
                    at for at in ancestors(self.heads, run[0]) if at in tokens and (at,) != tops
                ]
                head = next(
                    (word for at in above for word in words[::-1] if word.link == at), treelet
                )
                trees = [
                    (grown, total + more)
                    for (tree, total), (dependent, more) in product(trees, self.translations(run))
                    for grown in tree.with_dependent(
                        (head.text, head.link, head.treelet), dependent
                    )
                ]
            yield from (each for each in trees if self.fits_two_slots(each[0], lower, runs))

    def fits_two_slots(self, tree, lower, runs):
        """A top's dependents go among the treelet's words, singly, or outside all else."""
        order = [word.treelet for word in tree.in_order()]
        among = [at for at, each in enumerate(order) if each == tree.treelet]
        held = among + [order.index(top) for (top,) in lower]
        inside = [run for run in runs if min(held) < order.index(run[0]) < max(held)]
        are_allowed = (
            len(run) == 1 and among[0] < order.index(run[0]) < among[-1] for run in inside
        )
        return len(inside) + len(lower) <= 2 and all(are_allowed)


def tree_of(words, heads, place=None):
    place = heads.index(TOP) if place is None else place
    sides = range(place - 1, -1, -1), range(place + 1, len(words))
    dependents = (
        tuple(tree_of(words, heads, at) for at in side if heads[at] == place) for side in sides
    )
    return replace(words[place], dependents=tuple(dependents))


def partitions(tokens):
    """Every way to cut a list into runs."""
    if not tokens:
        yield ()
    for size in range(1, len(tokens) + 1):
        yield from ((tuple(tokens[:size]), *rest) for rest in partitions(tokens[size:]))


@pytest.fixture(scope="module")
def toy(tmp_path_factory):
    toy = Toy(tmp_path_factory.mktemp("treelet"), seed=0)
    sources, targets, links, heads = zip(*GRAMMAR, strict=True)
    features = np.array(COSTS, np.float32)[:, None]
    sides = SOURCE.encode(sources), TARGET.encode(targets)
    rules = RuleSet(*sides, Ragged.of(links).values, ("phrase-forward",), features, features[:, :0])
    toy.draft.discard("phrases")  # which would lend its words
    table = Treelet.save_rules(toy.draft, rules, merges=False)
    heads = Ragged.of(heads).values.astype(np.int8)
    toy.draft.save("treelet-heads", np.pad(heads, (len(table.symbols) - len(heads), 0)))
    toy.draft.save(
        "treelet-positions", train_position_model(toy.corpus, toy.data.trees, len(TARGET))
    )
    start_system(toy.draft, "treelet", Treelet.initial)
    return toy


def test_an_unbounded_beam_equals_brute_force(toy):
    pick, searcher = random.Random(0), Searcher(toy.draft, "treelet")
    for length in (1, 2, 2, *[3] * 14, *[4] * 8):
        tokens, heads = tuple(pick.choices("AAABBBBCD", k=length)), random_heads(pick, length)
        [nbest] = searcher.search([Sentence(tokens, tree=labelled(heads))], 150, **UNBOUNDED)
        oracle = Oracle(toy, searcher.settings.weights, tokens, heads)
        assert_lists_the_best(nbest, oracle.derivations(), 150)


def test_the_order_model_learns_that_a_word_moves_in_front_of_b(toy):
    # In the toy's trees B governs A, and in its corpus the word after the first B comes before it.
    sentences = [toy.parsed(tuple(text)) for text in ("BA", "CA")]
    model, text = toy.draft.load("treelet-positions", PositionModel), SOURCE.encode(["BA", "CA"])
    trees = pack_trees([each.tree for each in sentences], [2, 2])
    odds = position_odds(model, text, trees, trees.heads)[[1, 3], SIDE]
    odds += model.target_odds[HEAD, TARGET.ids("bc"), SIDE]
    assert odds[0] < 0 < odds[1]


@pytest.mark.parametrize("length", [0, 1, 5, MAX_SENTENCE_TOKENS])
def test_every_word_is_translated_once_whatever_the_tree(toy, length):
    tokens, labels = tuple(f"w{at}" if at % 2 else "B" for at in range(length)), ("x",) * length
    cycle, star, too_short = (
        [(at + 1) % length for at in range(length)],
        [length // 2] * length,
        [0],
    )
    trees = [None, *(Tree(tuple(heads), labels, labels) for heads in (cycle, star, too_short))]
    for nbest in Searcher(toy.draft, "treelet").search(
        [Sentence(tokens, tree=each) for each in trees], 3
    ):
        links = nbest.links[: nbest.offsets[1]].tolist()
        assert sorted(links) == [*range(length)]
        assert nbest.hypothesis(0) == [tokens[link].lower() for link in links]
