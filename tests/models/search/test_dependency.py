"""`dep-hiero` and `dep-btg`, against trees built in plain Python from made-up rule structures."""

from functools import cache
from typing import NamedTuple

import numpy as np
import pytest

from motet_models.arrays.compiled import kernel
from motet_models.arrays.ragged import Ragged
from motet_models.arrays.vocabulary import BEGIN, END, UNKNOWN
from motet_models.lm.dependency import (
    AFTER,
    BEFORE,
    DependencyModel,
    train_dependency_model,
    word_tags,
)
from motet_models.lm.model import EMPTY_CONTEXT, advance, advance_over
from motet_models.rules.dependency import LEFT_FLOATING, RIGHT_FLOATING, TOP, Structures
from motet_models.rules.table import Grammar, for_every_rule
from motet_models.search.decoders.btg import BoundaryBtg
from motet_models.search.storage import DECODERS
from motet_models.syntax.trees import pack_trees
from motet_shared.sentence import Tree
from tests.models.search.test_chart import (
    GAPPED,
    GLUE,
    MERGE_RULES,
    MERGES,
    START,
    Oracle,
    assert_equals_brute_force,
    random_grammar,
    save_grammar,
    started,
)
from tests.models.search.toy import TARGET, Toy
from tests.random_trees import packed

SYMBOLS = {"dependency-lm": [*range(len(TARGET))], "dependency-tags": [0, 1, 2, 3, 3, 4, 5, 4, 3]}
"""Each model's symbol for each target word."""


class Fixed(NamedTuple):
    head: int
    sides: tuple = ((), ())
    category = TOP

    @property
    def tops(self):
        return (self.head,)


class Floating(NamedTuple):
    category: int
    tops: tuple


@kernel
def conditional_logprob(lm, history, word):
    return advance(lm, advance_over(lm, EMPTY_CONTEXT, history)[1], word)[0]


def logprob(model, word, *history):
    return conditional_logprob(model.lm, np.array(history, np.int32), word)


def dependent_logprob(model, word, head, side, *nearer):
    return logprob(model, word, BEGIN, (1 + side) * model.vocabulary_size + head, *nearer)


class TreeBuilder:
    """Gives each node its structure, what it adds to one model's score, and its undefined steps."""

    def __init__(self, model, symbols):
        self.model, self.symbols, self.build = model, symbols, cache(self.build)

    def adjoin(self, head, side, other):
        gain, sides = 0.0, [*head.sides]
        for word in other.tops if side == AFTER else other.tops[::-1]:
            gain += dependent_logprob(self.model, word, head.head, side, *sides[side])
            gain, sides[side] = gain - logprob(self.model, word), (*sides[side], word)
        grown = Fixed(head.head, tuple(sides))
        return grown, gain + self.stops(grown) - self.stops(head), 0

    def stops(self, fixed):
        return sum(
            dependent_logprob(self.model, END, fixed.head, side, *fixed.sides[side])
            for side in (BEFORE, AFTER)
        )

    def build(self, node):
        if START in node.tails:
            return self.build(node.tails[1])[0], 0.0, 0
        parts = [
            Fixed(self.symbols[node.id_of(part)]) if isinstance(part, str) else self.build(part)[0]
            for part in node.parts
        ]
        if node.rule is GLUE or node.rule.number in MERGES:
            return self.combine(*parts)
        heads = getattr(node.rule, "heads", [TOP])  # a copied word has none
        words = (
            own.head for own, part in zip(parts, node.parts, strict=True) if isinstance(part, str)
        )
        total = sum(logprob(self.model, word) + self.stops(Fixed(word)) for word in words)
        undefined = 0
        for place, head in sorted(enumerate(heads), key=lambda arc: abs(arc[0] - arc[1])):
            side = head if head < 0 else LEFT_FLOATING if place < head else RIGHT_FLOATING
            undefined += parts[place].category not in ([TOP] if place in heads else [TOP, side])
            if head >= 0 and parts[head].category == TOP:
                parts[head], gain, _ = self.adjoin(parts[head], int(place > head), parts[place])
                total += gain
        if TOP in heads:
            return parts[heads.index(TOP)], total, undefined
        tops = [
            word for part, head in zip(parts, heads, strict=True) if head < 0 for word in part.tops
        ]
        return Floating(min(heads), tuple(tops[:3])), total, undefined

    def combine(self, left, right):
        categories, ways = (left.category, right.category), []
        if categories in ((TOP, TOP), (TOP, RIGHT_FLOATING)):
            ways.append(self.adjoin(left, AFTER, right))
        if categories in ((TOP, TOP), (LEFT_FLOATING, TOP)):
            ways.append(self.adjoin(right, BEFORE, left))
        if {*categories} == {LEFT_FLOATING, RIGHT_FLOATING}:
            return right, 0.0, 1
        siblings = Floating(min(categories), (left.tops + right.tops)[:3])
        return max(ways, key=lambda way: way[1], default=(siblings, 0.0, 0))


class DependencyOracle(Oracle):
    def __init__(self, toy, name, sentence, rules):
        super().__init__(toy, name, sentence, rules)
        self.builders = {
            name: TreeBuilder(toy.draft.load(name, DependencyModel), symbols)
            for name, symbols in SYMBOLS.items()
        }

    def score(self, node):
        if node is START:
            return 0.0
        total = super().score(node)
        for name, builder in self.builders.items():
            structure, gain, undefined = builder.build(node)
            if node.rule is GLUE and node.end == len(self.source):
                gain += builder.adjoin(Fixed(BEGIN), AFTER, structure)[1]
                undefined += structure.category != TOP
            total += self.weights[name] * gain
        return total + self.weights["undefined"] * undefined


def random_structure(pick, length):
    """Each symbol is a top, or depends on its neighbour in the direction of one."""
    category = pick.choice([TOP, LEFT_FLOATING, RIGHT_FLOATING]) if length > 1 else TOP
    tops = pick.sample(range(length), 1 if category == TOP else 2)
    return [category if at in tops else at + (1 if at < max(tops) else -1) for at in range(length)]


def save_structured_grammar(toy, name, sources):
    """Makes up the rules, a structure for each, and the two dependency models."""
    grammar, part = random_grammar(toy, sources), DECODERS[name].grammar_part
    rules = [rule for rules in grammar.values() for rule in rules]
    for rule in rules:
        rule.heads = random_structure(toy.random, len(rule.target))
        rule.features["ill-formed"] = toy.random.random()
    toy.draft.discard("phrases")  # which would lend its words
    save_grammar(toy, name, grammar, merges=name == "dep-btg")
    table, heads = toy.draft.load(part, Grammar).table, Ragged.of([each.heads for each in rules])
    heads = np.pad(heads.values, (len(table.symbols) - len(heads.values), 0), constant_values=TOP)
    shares = for_every_rule(table, np.float32([each.features["ill-formed"] for each in rules]))
    toy.draft.save(f"{part}-dependencies", Structures(heads.astype(np.int8), shares))
    for model, symbols in SYMBOLS.items():
        text, trees = toy.corpus.target.mapped(np.int32(symbols)), toy.data.target_treebank.trees
        toy.draft.save(model, train_dependency_model(text, trees, max(symbols) + 1))
        toy.draft.save(f"{model}-symbols", np.int32(symbols))
    return grammar


@pytest.mark.parametrize(
    ("name", "sources", "built_in"),
    [("dep-hiero", GAPPED, {}), ("dep-btg", "A A B B C C AB AB BA BB AA", MERGE_RULES)],
)
@pytest.mark.parametrize(("seed", "order"), [(0, 3), (1, 5)])
def test_an_unbounded_beam_equals_brute_force(tmp_path, name, sources, built_in, seed, order):
    toy = Toy(tmp_path, seed, order)
    BoundaryBtg.train(toy.draft, toy.data)
    rules = save_structured_grammar(toy, name, sources) | built_in
    searcher = started(toy, name, **{"undefined": -0.13, "ill-formed": -0.07})
    assert_equals_brute_force(toy, name, searcher, DependencyOracle, rules)


def test_the_model_tells_sides_siblings_and_roots_apart():
    the, old, man, sleeps, well = words = range(3, 8)
    model = train_dependency_model(Ragged.of([words] * 9), packed([[2, 2, 3, 3, 3]] * 9), 8)

    def likeliest(*context):
        return max([END, *words], key=lambda word: dependent_logprob(model, word, *context))

    assert likeliest(BEGIN, AFTER) == sleeps
    assert (likeliest(sleeps, BEFORE), likeliest(sleeps, AFTER)) == (man, well)
    assert (likeliest(man, BEFORE), likeliest(man, BEFORE, old)) == (old, the)
    assert (
        likeliest(man, AFTER) == likeliest(the, BEFORE) == likeliest(man, BEFORE, old, the) == END
    )


def test_the_commonest_words_stay_themselves_and_the_others_take_their_commonest_tag():
    text = Ragged.of([[3, 4, 5], [3, 5, 6], [3, 3, 5, 4]])
    tags = ["DNV", "DNN", "DDVN"]
    forest = [Tree((0,) * len(each), tuple(each), tuple(each)) for each in tags]
    symbols = word_tags(text, pack_trees(forest, map(len, tags)), 8, kept=1).tolist()
    assert symbols[4] == symbols[6]
    assert len({symbols[3], symbols[4], symbols[5], UNKNOWN}) == 4
    assert symbols[7] == UNKNOWN  # it never occurs
