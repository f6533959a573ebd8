import pytest

from motet.corpus import Example
from motet.training.selection import PairFilter, hold_out
from motet_shared.errors import InputError


def examples(*sources):
    return [Example(source, (f"translation {number}",)) for number, source in enumerate(sources)]


def test_the_summary_counts_dropped_pairs_by_reason():
    pair_filter = PairFilter("corpus")
    kept = pair_filter.corpora([examples("a", " ", "x" * 5000), [Example("b", ("", "B"))]])
    assert kept == [[Example("a", ("translation 0",))], [Example("b", ("B",))]]
    sources = [["a"], [], ["a"] * 101, ["a"] * 10, ["a"] * 9]
    assert pair_filter.tokenised(sources, [["b"]] * 5) == [0, 4]
    assert pair_filter.summary() == (
        "2 pairs (dropped 2 with an empty side, 2 longer than 100 tokens, "
        "1 with one side over 9 times as long as the other)"
    )


def test_a_corpus_with_nothing_left_is_refused_with_the_reason():
    with pytest.raises(InputError, match=r"0 pairs .*2 with an empty side"):
        PairFilter("corpus").corpora([examples("", "\t")])


def test_no_held_out_source_stays_in_training():
    corpus = examples(*(form.format(n) for n in range(200) for form in ("Room {}.", "room {}")))
    (first, second), dev = hold_out([corpus[::2], corpus[1::2]], limit=15, seed=0)
    assert (len(first), len(second), len(dev)) == (185, 185, 15)
    assert not {e.source.lower().strip(".") for e in dev} & {e.source for e in second}
    assert hold_out([corpus], 15, seed=0)[1] == dev != hold_out([corpus], 15, seed=1)[1]


@pytest.mark.parametrize("seed", range(5))
def test_stock_turns_stay_in_training(seed):
    [training], dev = hold_out(
        [examples("Thanks", "Thanks", "Where?", "When?")], limit=1000, seed=seed
    )
    assert {example.source for example in dev} == {"Where?", "When?"}
    assert len(training) == 2


def test_two_sentences_cannot_be_split():
    with pytest.raises(InputError, match="--dev"):
        hold_out([examples("Hello", "hello!", "Bye")], limit=1000, seed=0)


@pytest.mark.parametrize(("limit", "expected"), [(5, [5, 0]), (15, [10, 5]), (99, [10, 20])])
def test_the_first_corpus_is_held_out_first(limit, expected):
    corpora = [
        examples(*(f"{name} {n}" for n in range(size))) for name, size in (("a", 100), ("b", 200))
    ]
    training, _ = hold_out(corpora, limit, seed=0)
    assert [
        len(whole) - len(rest) for whole, rest in zip(corpora, training, strict=True)
    ] == expected
