from hypothesis import given
from hypothesis import strategies as st

from motet_models.arrays.ragged import Ragged
from motet_models.dictionary.evidence import find_evidence


def pairs_of(longest):
    words = st.lists(st.integers(0, 3), min_size=1, max_size=longest)
    return st.lists(st.tuples(words, words), max_size=12)


def sides(pairs):
    return tuple(Ragged.of([pair[side] for pair in pairs]) for side in (0, 1))


def has(sentence, phrase):
    return any(sentence[at : at + len(phrase)] == phrase for at in range(len(sentence)))


@given(pairs_of(6), pairs_of(3))
def test_it_agrees_with_looking_through_every_sentence(corpus, phrases):
    found = find_evidence(sides(corpus), *sides(phrases))
    for row, (source, target) in enumerate(phrases):
        seen = [(has(one, source), has(other, target)) for one, other in corpus]
        assert found.source_counts[row] == sum(one for one, _ in seen)
        assert found.target_counts[row] == sum(other for _, other in seen)
        assert found.is_attested[row] == any(map(all, seen))
