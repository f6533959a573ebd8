"""String-to-tree rules, against the papers' definitions."""

import math
import random
from collections import Counter
from dataclasses import dataclass
from itertools import count, product

import numpy as np
import pytest

from motet_models.align.combined import CombinedCorpus
from motet_models.arrays.vocabulary import Vocabulary
from motet_models.rules import ghkm
from motet_models.rules.fragments import FragmentLimits
from motet_models.rules.labels import FIRST_LABEL, LABEL_SYMBOLS, NO_LABEL
from motet_models.syntax.constituents import Constituents
from motet_models.syntax.trees import label_id
from tests.aligned import aligned_corpus
from tests.models.rules.test_gapped import sides, with_slots

WORDS = Vocabulary("abcde")
NAMES = {label_id(name): name for name in ["S", "NP", "VP", "PP", "PRP", "VBP", "DT", "NN", "IN"]}


@dataclass(frozen=True)
class Node:
    label: str
    start: int
    end: int
    children: tuple = ()

    def walk(self):
        for child in self.children:
            yield from child.walk()
        yield self


def tree(bracketed, positions=None):
    """From nested tuples of a label and its children, in which a word is just its tag."""
    positions = positions or count()
    if isinstance(bracketed, str):
        return Node(bracketed, start := next(positions), start + 1)
    children = tuple(tree(child, positions) for child in bracketed[1:])
    return Node(bracketed[0], children[0].start, children[-1].end, children)


class Definitions:
    """The rules of one aligned tree. A fragment is a node and the nodes that are its variables."""

    def __init__(self, source, target, links, root, limits):
        self.source, self.target, self.links = source, target, links
        self.root, self.limits = root, limits

    def closure(self, node):
        span = [i for i, j in self.links if node.start <= j < node.end]
        return (min(span), max(span) + 1) if span else None

    def is_frontier(self, node):
        complement = {i for i, j in self.links if not node.start <= j < node.end}
        return self.closure(node) and complement.isdisjoint(range(*self.closure(node)))

    def minimal(self, node):
        """The variables of a node's minimal rule: the nearest frontier nodes below it."""
        below = ([one] if self.is_frontier(one) else self.minimal(one) for one in node.children)
        return [variable for variables in below for variable in variables]

    def composed(self, node):
        """The variables and the size of every rule that minimal ones compose at a node."""
        size = int(len(node.children) > 1 and bool(self.minimal(node)))
        ways = ([((each,), 0), *self.composed(each)] for each in self.minimal(node))
        for chosen in product(*ways):
            yield sum((way[0] for way in chosen), ()), size + sum(way[1] for way in chosen)

    def source_spans(self, node):
        """A node's closure, and with each choice of unlinked words beside it."""
        (start, end), linked = self.closure(node), {i for i, _ in self.links}
        for low, high in product(range(start + 1), range(end, len(self.source) + 1)):
            if linked.isdisjoint([*range(low, start), *range(end, high)]):
                yield low, high

    def places(self):
        """(root label, source span, target span, variables with their source spans)."""
        nodes = [*self.root.walk()]
        projected = {node.children[0] for node in nodes if len(node.children) == 1}
        for node in filter(self.is_frontier, nodes):
            is_projection = len(node.children) == 1
            for variables, size in self.composed(node):
                if len(variables) > 2 or (projected & {*variables} and not is_projection):
                    continue
                holes = tuple(sorted((self.closure(each), each) for each in variables))
                for span in [self.closure(node)] if holes else self.source_spans(node):
                    words = {*range(*span)}.difference(*(range(*hole) for hole, _ in holes))
                    is_spmt = words and len(words) == max(words) + 1 - min(words)
                    if size <= self.limits.size or is_spmt:
                        yield node.label, span, (node.start, node.end), holes

    def rules(self, places):
        """(root label, source side, labels of its slots, target side)."""
        for label, source_span, target_span, holes in places:
            source = with_slots(self.source, *source_span, [span for span, _ in holes])
            below = [(node.start, node.end) for _, node in holes]
            target = with_slots(self.target, *target_span, below)
            if max(len(source), len(target)) - len(holes) <= self.limits.words:
                yield label, source, tuple(node.label for _, node in holes), target


def extracted(rows, trees, further_links=(), words=WORDS):
    """The features of each rule."""
    corpus, nodes = aligned_corpus(rows), {}
    for origin, root in zip(corpus.target.offsets.tolist(), trees, strict=False):
        for node in root.walk():
            span = origin + node.start, origin + node.end
            nodes[span] = label_id(node.label), nodes.get(span, [label_id(node.label)])[0]
    constituents = Constituents(*np.array([*nodes]).T, *np.array([*nodes.values()], np.int32).T)
    further = (aligned_corpus([((), (), each) for each in links]).links for links in further_links)
    combined = CombinedCorpus(corpus.source, corpus.target, [corpus.links, *further])
    found = ghkm.extract_ghkm(combined, constituents, (words, words))

    names = dict(enumerate(map(NAMES.get, found.label_ids), FIRST_LABEL))
    rules = {}
    for (source, target), root, features in zip(
        sides(found.rules), found.roots, found.rules.features, strict=True
    ):
        slots = tuple(names[LABEL_SYMBOLS - each] for each in source if each <= LABEL_SYMBOLS)
        rule = names[root], source[: len(source) - len(slots)], slots, target
        rules[rule] = dict(zip(found.rules.names, features.tolist(), strict=True))
    assert len(rules) == len(found.roots)
    return rules, {names[label] for label in found.fits.row(NO_LABEL)}


def random_tree(pick, length):
    if length == 1:
        return pick.choice(["DT", "NN", ("NP", "NN"), ("VP", "VBP")])
    middle = pick.randrange(1, length)
    return pick.choice(["S", "NP"]), random_tree(pick, middle), random_tree(pick, length - middle)


def random_links(pick, source, target):
    """Mostly near the diagonal, so that many nodes are on the frontier."""
    cells = product(range(len(source)), range(len(target)))
    return {(i, j) for i, j in cells if pick.random() < (0.75 if i == j else 0.04)}


@pytest.mark.parametrize(("alignments", "limits"), [(1, (7, 3)), (2, (3, 1))])
def test_rules_and_their_counts_are_those_of_the_definitions(monkeypatch, alignments, limits):
    monkeypatch.setattr(ghkm, "LIMITS", limits := FragmentLimits(*limits))
    pick, counts, texts = random.Random(alignments), Counter(), []
    for _ in range(30):
        texts.append([pick.choices(range(3, 6), k=pick.randint(1, 8)) for _ in "st"])
    texts *= 2
    trees = [tree(random_tree(pick, len(target))) for _, target in texts[:30]] * 2
    links = [[random_links(pick, *pair) for pair in texts[:30]] * 2 for _ in range(alignments)]
    for pair, root, *own_links in zip(texts, trees, *links, strict=True):
        aligned = [Definitions(*pair, each, root, limits) for each in own_links]
        counts.update(aligned[0].rules({place for each in aligned for place in each.places()}))

    rows = [(*pair, each) for pair, each in zip(texts, links[0], strict=True)]
    rules, _ = extracted(rows, trees, links[1:])
    assert rules.keys() == counts.keys()
    assert {len(slots) for _, _, slots, _ in rules} == {0, 1, 2}
    roots, sources = Counter(), Counter()
    for (root, source, slots, _), seen in counts.items():
        roots[root] += seen
        sources[source, slots] += seen
    for rule, features in rules.items():
        root, source, slots, _ = rule
        assert features["root-probability"] == pytest.approx(
            math.log(counts[rule] / roots[root]), abs=1e-5
        )
        if slots:
            share = counts[rule] / (sources[source, slots] + 1)
            assert features["labelled-forward"] == pytest.approx(math.log(share), abs=1e-5)


def test_a_worked_example():
    words = Vocabulary(["我", "在", "旅馆", "住", "i", "stay", "at", "the", "hotel"])
    source, target = (
        words.ids(["我", "在", "旅馆", "住"]),
        words.ids(["i", "stay", "at", "the", "hotel"]),
    )
    row = source, target, {(0, 0), (1, 2), (2, 4), (3, 1)}
    root = tree(("S", ("NP", "PRP"), ("VP", "VBP", ("PP", "IN", ("NP", "DT", "NN")))))
    rules, _ = extracted([row] * 2, [root] * 2, words=words)

    def written(label, source, slots, target):
        def side(symbols):
            return " ".join(words.words[one] if one >= 0 else slots[-1 - one] for one in symbols)

        return f"{label}: {side(source)} / {side(target)}"

    found = {written(*rule) for rule in rules}
    minimal = {
        "S: NP VP / NP VP",
        "NP: PRP / PRP",
        "PRP: 我 / i",
        "VP: PP VBP / VBP PP",
        "VBP: 住 / stay",
        "PP: IN NP / IN NP",
        "IN: 在 / at",
        "NP: NN / the NN",
        "NN: 旅馆 / hotel",
    }
    composed = {"NP: 我 / i", "PP: 在 NN / at the NN", "VP: 在 NP 住 / stay at NP"}
    composed |= {"S: NP 在 NP 住 / NP stay at NP"}  # S, VP and PP
    spmt = {"S: 我 在 NN VBP / i VBP at the NN"}  # of four minimal rules, with words in one phrase
    assert found >= minimal | composed | spmt
    assert "S: NP 在 NN 住 / NP stay at the NN" not in found  # of four, and in two phrases
    assert not any(rule.endswith("/ at the") for rule in found)  # a block, but no node


def test_a_word_without_a_label_may_take_those_of_rare_words():
    rows = [([3, 4], [3, noun], {(0, 0), (1, 1)}) for noun in (4, 5, 6)]
    trees = [tree(("NP", "DT", "NN")), tree(("NP", "DT", "NN")), tree(("S", "DT", ("VP", "VBP")))]
    assert extracted(rows, trees)[1] == {"NN", "VP", "VBP"}
