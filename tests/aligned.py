"""Small aligned corpora, and the definition of a consistent block."""

import random
from itertools import combinations, product

from motet_models.align.combined import CombinedCorpus
from motet_models.align.corpus import AlignedCorpus
from motet_models.arrays.ragged import Ragged

PARTICLE, DOUBLED, SECOND_HALF = 200, 7, 201


def aligned_corpus(rows):
    """From (source ids, target ids, links) for each sentence pair."""
    sources, targets, links = zip(*rows, strict=True)
    flat = [[position for link in sorted(row) for position in link] for row in links]
    return AlignedCorpus(Ragged.of(sources), Ragged.of(targets), Ragged.of(flat))


def combined_corpus(*alignments):
    """From the rows of the same pairs under each alignment."""
    corpora = [*map(aligned_corpus, alignments)]
    return CombinedCorpus(*corpora[0][:2], [each.links for each in corpora])


def random_rows(count, seed):
    generator = random.Random(seed)
    rows = []
    for _ in range(count):
        source, target = (generator.choices(range(3, 8), k=generator.randint(0, 6)) for _ in "st")
        cells = product(range(len(source)), range(len(target)))
        rows.append((source, target, {cell for cell in cells if generator.random() < 0.17}))
    return rows


def brute_force_blocks(source, target, links, max_source=99, max_target=99):
    spans = (combinations(range(len(side) + 1), 2) for side in (source, target))
    for (start, end), (low, high) in product(*spans):
        inside = [(start <= i < end, low <= j < high) for i, j in links]
        fits = end - start <= max_source and high - low <= max_target
        if fits and (True, True) in inside and all(one == other for one, other in inside):
            yield start, end, low, high


def planted(count):
    """Word w is w + 100, with local swaps, a word that gives two, and a particle from nowhere."""
    generator = random.Random(0)
    sources, targets, links = [], [], set()
    for sentence in range(count):
        source = generator.choices(range(3, 60), k=generator.randint(2, 12))
        order = sorted(range(len(source)), key=lambda place: place + generator.uniform(0, 1.5))
        target = []
        for position in order:
            if generator.random() < 0.1:
                target.append(PARTICLE)
            for word in [source[position] + 100, *[SECOND_HALF] * (source[position] == DOUBLED)]:
                links.add((sentence, position, len(target)))
                target.append(word)
        sources.append(source)
        targets.append(target)
    return Ragged.of(sources), Ragged.of(targets), links


def link_set(links):
    rows = range(links.row_count)
    return {(row, *link) for row in rows for link in links.row(row).reshape(-1, 2).tolist()}
