"""Projected trees and treelet pairs, against their definitions."""

import random
from collections import defaultdict
from itertools import product

import numpy as np
import pytest

from motet_models.arrays.ragged import Ragged
from motet_models.arrays.vocabulary import Vocabulary
from motet_models.rules.dependency import TOP
from motet_models.rules.projected_trees import project_trees
from motet_models.rules.treelets import extract_treelets
from motet_models.syntax.treelets import MAX_SIBLINGS, head_relative_positions, source_trees
from tests.aligned import aligned_corpus, combined_corpus
from tests.random_trees import ancestors, packed, random_heads, source_treelets, tops_of

WORDS = Vocabulary("abcde")


def random_pairs(count, seed):
    """Rows with crossing, shared and missing links, and a tree for each source."""
    pick, rows, forest = random.Random(seed), [], []
    for _ in range(count):
        source, target = (WORDS.ids(pick.choices("abcde", k=pick.randint(2, 6))) for _ in range(2))
        near = [(at, at + pick.choice([-2, -1, 0, 0, 0, 1])) for at in [*range(len(source))] * 2]
        links = {link for link in near if 0 <= link[1] < len(target) and pick.random() < 0.5}
        rows.append((source, target, links))
        forest.append(random_heads(pick, len(source)))
    return rows, forest


def projection(source_heads, length, links):
    images = {one: max(t for s, t in links if s == one) for one, _ in links}
    heads = {}
    for token in {t for _, t in links}:
        _, anchor = min((len(ancestors(source_heads, s)), s) for s, t in links if t == token)
        above = (images.get(each, token) for each in [anchor, *ancestors(source_heads, anchor)])
        heads[token] = next((image for image in above if image != token), token)
    while crossing := [
        (abs(token - head), token)
        for token, head in heads.items()
        for other in heads
        if min(token, head) < other < max(token, head) and head not in ancestors(heads, other)
    ]:
        _, token = min(crossing)
        heads[token] = [*ancestors(heads, token), token][1]

    def guess(token):
        arcs = [
            (abs(one - head), one)
            for one, head in heads.items()
            if min(one, head) < token < max(one, head)
        ]
        later = [each for each in heads if each > token]
        return min(arcs)[1] if arcs else min(later, default=max(heads, default=token))

    return [heads[token] if token in heads else guess(token) for token in range(length)]


def projected(rows, forest):
    corpus = aligned_corpus(rows)
    heads = project_trees(corpus, source_trees(packed(forest).heads, corpus.source)).heads
    offsets = corpus.target.offsets
    return [
        (row - start).tolist()
        for row, start in zip(np.split(heads, offsets[1:-1]), offsets, strict=False)
    ]


def test_projection_follows_its_definition_and_leaves_no_arcs_crossing():
    rows, forest = random_pairs(400, seed=0)
    for heads, (_, target, links), tree in zip(projected(rows, forest), rows, forest, strict=True):
        assert heads == projection(tree, len(target), links)
        for token, head in enumerate(heads):
            between = range(min(token, head) + 1, max(token, head))
            assert all(head in ancestors(heads, other) for other in between)


def test_projection_of_a_worked_pair():
    # startup properties and options: propriétés et options de démarrage
    row = WORDS.ids("abcd"), WORDS.ids("abcde"), {(0, 4), (1, 0), (2, 1), (3, 2)}
    # "démarrage" would cross the arcs of the conjunction, so it moves up, and "de" hangs from it.
    assert projected([row], [[1, 2, 2, 2]]) == [[1, 1, 1, 4, 1]]


def treelet_pairs(source_heads, length, links):
    """(Source tokens, target tokens, the target's heads)."""
    heads, linked = projection(source_heads, length, links), {t for _, t in links}
    for tokens in source_treelets(source_heads):
        images = {t for s, t in links if s in tokens}
        if not images or any(t in images and s not in tokens for s, t in links):
            continue
        tops, low, high = tops_of(heads, images), min(images), max(images)
        if len({(heads[top], top < heads[top]) for top in tops}) > 1:
            continue
        free = [
            token
            for token in range(length)
            if token not in linked
            and (
                heads[token] in images
                or (token < low and not linked & {*range(token, low)})
                or (token > high and not linked & {*range(high + 1, token)})
            )
        ]
        firsts, lasts = (
            [low, *(at for at in free if at < low)],
            [high, *(at for at in free if at > high)],
        )
        for first, last in product(firsts, lasts):
            words = sorted(images | {at for at in free if first <= at <= last})
            outside = {at: low if at < low else high for at in free if heads[at] not in images}
            governors = [outside.get(at, heads[at]) for at in words]
            places = (
                TOP if at in tops else words.index(head)
                for at, head in zip(words, governors, strict=True)
            )
            yield tuple(tokens), tuple(words), tuple(places)


@pytest.mark.parametrize("dropped", [(), (0, 1)])
def test_treelet_pairs_are_the_connected_subgraphs_that_no_link_leaves(dropped):
    rows, forest = random_pairs(200, seed=1)
    others = [
        [(*pair, {each for each in links if each[0] != at}) for *pair, links in rows]
        for at in dropped
    ]
    places, structures = defaultdict(set), defaultdict(set)
    for alignment in (rows, *others):
        for pair, (source, target, links) in enumerate(alignment):
            for tokens, words, heads in treelet_pairs(forest[pair], len(target), links):
                rule = tuple(source[at] for at in tokens), tuple(target[at] for at in words)
                places[rule].add((pair, tokens, words))
                structures[rule].add(heads)

    def is_kept(rule):
        [(_, tokens, _), *more] = places[rule]
        return more or tokens[-1] - tokens[0] < len(tokens)

    corpus = combined_corpus(rows, *others)
    rules, heads = extract_treelets(corpus, packed(forest).heads, (WORDS, WORDS))
    columns = rules.sources, rules.targets, Ragged(heads, rules.targets.offsets)
    found = [
        [tuple(each.row(row).tolist()) for each in columns] for row in range(len(rules.features))
    ]
    assert sorted((source, target) for source, target, _ in found) == sorted(
        filter(is_kept, places)
    )
    assert all(own in structures[source, target] for source, target, own in found)
    assert ("agreement" in rules.names) == bool(dropped)


def test_a_corpus_without_links_has_no_treelets():
    corpus = combined_corpus([(WORDS.ids("ab"), WORDS.ids("cd"), set())])
    assert len(extract_treelets(corpus, packed([[1, 1]]).heads, (WORDS, WORDS)).heads) == 0


def test_a_sentence_without_a_tree_is_a_chain_and_a_flat_tree_gains_depth():
    forest = [[0, 1, 2], [0] * 20]
    heads = source_trees(packed(forest).heads, Ragged.of(forest)).heads
    assert heads[:3].tolist() == [1, 2, 2]
    assert head_relative_positions(heads).max() <= MAX_SIBLINGS
    assert all(3 in ancestors(heads, token) for token in range(4, 23))
