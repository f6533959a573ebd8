import pytest

from motet_models.bundle import Bundle
from motet_services.normalizer.service import Normalizer
from motet_shared.documents import PrepareOptions
from motet_shared.meaning.contracts import CheckOptions
from motet_shared.nbest import NBest
from motet_shared.stages import Candidates


@pytest.fixture(scope="module")
def check(models):
    normalizers = {pair: Normalizer(Bundle.open(models / pair)) for pair in ("zh-en", "en-zh")}

    def check(pair, text, hypotheses, keep=1, links=None):
        """The hypotheses that stay, and each warning's kind, source and target."""
        [document] = normalizers[pair].prepare(PrepareOptions(), [text])
        nbest = NBest.of([each.split() for each in hypotheses], links=links)
        item = Candidates(document.sentences[0], {"": nbest})
        [checked] = normalizers[pair].check(CheckOptions(keep), [item])
        kept = [" ".join(checked.nbest.hypothesis(rank)) for rank in range(len(checked.nbest))]
        return kept, [(each.kind, each.source, each.target) for each in checked.warnings]

    return check


def test_only_the_hypotheses_that_pass_stay_in_their_order(check):
    hypotheses = ["i like tea .", "i don 't like tea .", "i love tea .", "i do not like tea ."]
    assert check("zh-en", "我不喜欢茶。", hypotheses, keep=3) == (hypotheses[1::2], [])


def test_if_none_passes_the_least_wrong_stays_with_its_warning(check):
    hypotheses = ["mary likes tea .", "mary doesn 't like tea ."]
    assert check("zh-en", "汤姆不喜欢茶。", hypotheses) == (
        hypotheses[1:],
        [("name", "汤姆", "Mary")],
    )


def test_a_hint_of_a_negation_does_not_lift_a_hypothesis(check):
    hypotheses = ["i like tea .", "i like lost tea .", "i don 't like tea ."]
    assert check("zh-en", "我不喜欢茶。", hypotheses)[0] == hypotheses[2:]


def test_a_negation_may_not_move_to_another_clause(check):
    moved, right = "i don 't like tea , i like coffee", "i like tea , i don 't like coffee"
    links = [[0, 5, 5, 1, 2, 3, 4, 6, 7], [0, 1, 2, 3, 4, 5, 5, 6, 7]]
    assert check("zh-en", "我喜欢茶，我不喜欢咖啡。", [moved, right], links=links) == ([right], [])


def test_a_copied_unknown_word_is_reported_unless_it_is_a_name(check):
    assert check("en-zh", "I like zorbing in Zorbia.", ["我 在 zorbia 喜 欢 zorbing 。"])[1] == [
        ("untranslated", "zorbing", "zorbing")
    ]


def test_a_guessed_name_may_be_translated_but_not_lost_or_doubled(check):
    hypotheses = ["likes tea .", "<0> <0> likes tea .", "mary likes tea .", "<0> likes tea ."]
    links = [[1, 2, 3], [0, 0, 1, 2, 3], [0, 1, 2, 3], [0, 1, 2, 3]]
    assert check("zh-en", "马莉喜欢茶。", hypotheses, 4, links) == (hypotheses[2:], [])
    assert check("zh-en", "马莉喜欢茶。", hypotheses[:1], 1, links[:1])[1] == [("name", "马莉", "")]
