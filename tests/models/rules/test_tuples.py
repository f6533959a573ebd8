from itertools import accumulate, pairwise

import pytest

from motet_models.arrays.vocabulary import UNKNOWN, Vocabulary
from motet_models.rules.table import FIRST_EXTRACTED_RULE
from motet_models.rules.tuples import MAX_TUPLE_WORDS, MOST_TRANSLATIONS, extract_tuples
from motet_models.rules.unfolding import segment
from tests.aligned import aligned_corpus, random_rows

WORDS = Vocabulary([*"abcde", *map(str, range(MOST_TRANSLATIONS + 1))])


def extracted(*rows, unfold=True):
    """All the rules, and each pair's tuples, as `source|target`."""
    encoded = [(WORDS.ids(source), WORDS.ids(target), links) for source, target, links in rows]
    rules, text = extract_tuples(aligned_corpus(encoded), (WORDS, WORDS), unfold)
    sides = WORDS.decode(rules.sources), WORDS.decode(rules.targets)
    spelt = [f"{''.join(one)}|{''.join(other)}" for one, other in zip(*sides, strict=True)]
    named = dict(enumerate(spelt, FIRST_EXTRACTED_RULE)) | {UNKNOWN: "?"}
    return set(spelt), [[named[each] for each in text.row(row)] for row in range(len(rows))]


def target_cuts(length, links, unfold):
    """After each linked word but the last, unless a source word or a crossing spans the cut."""

    def is_spanned(cut):
        before = {source for source, target in links if target < cut}
        after = {source for source, target in links if target >= cut}
        return before & after if unfold else max(before) >= min(after)

    ends = sorted({target + 1 for _, target in links})
    return [0, *(cut for cut in ends[:-1] if not is_spanned(cut)), length] if links else []


@pytest.mark.parametrize("unfold", [True, False])
def test_every_pair_is_cut_wherever_its_links_allow(unfold):
    rows = random_rows(400, 0)
    corpus = aligned_corpus(rows)
    cut = segment(corpus, unfold)
    for row, (source, target, links) in enumerate(rows):
        first = corpus.source.offsets[row]
        order = (cut.order[first : first + len(source)] - first).tolist()
        blocks = [block[1:] for block in cut.blocks[cut.blocks["sentence"] == row].tolist()]
        assert (sorted(order) if unfold else order) == [*range(len(source))]
        assert cut.corpus.source.row(row).tolist() == [source[at] for at in order]
        moved = cut.corpus.links.row(row).reshape(-1, 2)
        assert {(order[one], other) for one, other in moved} == links

        borders = [*accumulate((end - start for start, end, *_ in blocks), initial=0)]
        assert [block[:2] for block in blocks] == [*pairwise(borders)]
        assert borders[-1] == len(source)
        spans = [(low, high) for *_, low, high in blocks if low < high]
        assert spans == [*pairwise(target_cuts(len(target), links, unfold))]
        for start, end, low, high in blocks:
            assert order[start:end] == sorted(order[start:end])
            assert all((at in order[start:end]) == (low <= to < high) for at, to in links)
            assert low < high or end == start + 1


def test_unlinked_target_words_join_a_neighbour_and_unlinked_source_words_stand_alone():
    _, [tuples] = extracted(("abcd", "edabe", {(3, 1), (0, 2), (0, 3)}))
    assert tuples == ["d|ed", "a|abe", "b|", "c|"]


def test_unfolding_gathers_the_words_of_one_translation():
    row = "abc", "de", {(0, 0), (2, 0), (1, 1)}
    assert extracted(row)[1] == [["ac|d", "b|e"]]
    assert extracted(row, unfold=False)[1] == [["abc|de"]]


def test_an_embedded_word_has_a_rule_but_no_place_in_the_text():
    rules, text = extracted(("abc", "dbe", {(0, 0), (0, 2), (1, 1), (2, 2)}))
    assert (rules, text) == ({"abc|dbe", "b|b"}, [["abc|dbe"]])


def test_the_rarest_translations_and_long_tuples_are_pruned():
    rows = [("a", [str(number)], {(0, 0)}) for number in range(MOST_TRANSLATIONS + 1)]
    long = "b", "c" * (MAX_TUPLE_WORDS + 1), {(0, 0)}
    rules, text = extracted(*rows, *rows[1:], long)
    assert rules == {f"a|{number}" for number in range(1, MOST_TRANSLATIONS + 1)}
    assert (text[0], text[1], text[-1]) == (["?"], ["a|1"], ["?"])
