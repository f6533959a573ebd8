import pytest

from motet_models.arrays.ragged import Ragged
from motet_models.arrays.vocabulary import Vocabulary
from motet_models.rules.facts import FactCounter
from motet_models.rules.ruleset import FIRST_SLOT
from motet_shared.meaning.comparison import MeaningComparer

NOTHING, NEGATION, DROPPED, INVENTED = [0, 0, 0], [1, 0, 0], [0, 1, 0], [0, 0, 1]


@pytest.mark.parametrize(
    ("pair", "source", "target", "counts"),
    [
        ("en-zh", "can", "不 能", NEGATION),
        ("en-zh", "can 't", "不 能", NOTHING),
        ("en-zh", "don", "不", NEGATION),
        ("en-zh", "'t go", "去", NEGATION),
        ("en-zh", "'t go", "不 去", NOTHING),
        ("en-zh", "good", "不 错", NOTHING),
        ("en-zh", "not wrong", "不 错", NEGATION),
        ("en-zh", "do not X", "X", NEGATION),
        ("en-zh", "do not X", "别 X", NOTHING),
        ("en-zh", "?", "吗 ？", NOTHING),
        ("en-zh", "two nights", "两 晚", NOTHING),
        ("en-zh", "for two", "的", DROPPED),
        ("en-zh", "today", "明 天", INVENTED),
        ("en-zh", "monday", "星 期 二", [0, 1, 1]),
        ("zh-en", "对不起", "sorry", NOTHING),
        ("zh-en", "不", "don 't", NOTHING),
        ("zh-en", "不 收", "'t charge", NEGATION),
        ("zh-en", "没 动", "touched", NEGATION),
        ("zh-en", "<number> 元", "<number> dollars", [0, 1, 1]),
        ("zh-en", "<number> 小时", "<number> days", [0, 1, 1]),
        ("zh-en", "<year> 年", "<year>", NOTHING),
        ("zh-en", "日", "1977", INVENTED),
        ("fr-de", "en", "1977", INVENTED),
        ("fr-de", "ne pas", "ja", NOTHING),
    ],
)
def test_a_rule_counts_the_facts_that_it_changes(pair, source, target, counts):
    sides = source.split(), target.split()
    words = [*map(Vocabulary, sides)]
    rules = (
        Ragged.of([[FIRST_SLOT if token == "X" else known.ids([token])[0] for token in side]])
        for side, known in zip(sides, words, strict=True)
    )
    counter = FactCounter(MeaningComparer(*pair.split("-")), *words)
    assert counter.unmatched(*rules).tolist() == [counts]


def test_rules_that_were_counted_before_are_not_read_again_in_another_vocabulary():
    def counter_and_counts(pairs, earlier=None):
        sides = [[each.split() for each in side] for side in zip(*pairs, strict=True)]
        words = [*map(Vocabulary.counted, sides)]
        counter = FactCounter(MeaningComparer("zh", "en"), *words, earlier)
        return counter, counter.unmatched(*map(Vocabulary.encode, words, sides)).tolist()

    first, counts = counter_and_counts([("没 动", "touched"), ("不", "don 't")])
    assert counts == [NEGATION, NOTHING]
    marked = first.counted()._replace(counts=first.counted().counts + 5)
    _, counts = counter_and_counts([("日", "1977"), ("没 动", "touched")], marked)
    assert counts == [INVENTED, [each + 5 for each in NEGATION]]
