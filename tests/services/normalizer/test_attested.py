import pytest

from motet_models.bundle import Bundle
from motet_models.rescore.attested import AttestedTranslations
from motet_services.normalizer.service import Normalizer
from motet_shared.documents import PrepareOptions
from motet_shared.meaning.contracts import CheckedList, CheckOptions
from motet_shared.nbest import NBest
from motet_shared.stages import Candidates
from motet_shared.text.parallel import tokenise_pairs
from tests.corpus import dialogue_pairs


@pytest.fixture(scope="module")
def bundle(models):
    return Bundle.open(models / "zh-en")


@pytest.fixture(scope="module")
def normalizer(bundle):
    return Normalizer(bundle)


def sentence(normalizer, text):
    return normalizer.prepare(PrepareOptions(), [text])[0].sentences[0]


def test_what_is_found_is_the_sentences_own_translation(bundle):
    pairs = [
        [[*map(str.lower, side)] for side in pair]
        for pair in tokenise_pairs("zh-en", dialogue_pairs(3000))
    ]
    found = AttestedTranslations(bundle).find([source for source, _ in pairs])
    assert len(found) > len(pairs) / 2
    assert all(set(targets) == {tuple(pairs[at][1])} for at, targets in found.items())
    assert AttestedTranslations(bundle).find([["我", "喜欢"], ["拿铁"], []]) == {}


@pytest.mark.parametrize(
    ("prefers", "first"), [(True, "good morning ."), (False, "morning good .")]
)
def test_the_corpus_leads_when_asked(normalizer, prefers, first):
    item = Candidates(sentence(normalizer, "早上好。"), {"": NBest.of([["morning", "good", "."]])})
    [checked] = normalizer.check(CheckOptions(2, prefers), [item])
    assert " ".join(checked.nbest.hypothesis(0)) == first
    assert len(checked.nbest) == 1 + prefers


@pytest.mark.parametrize(
    ("in_corpus", "is_believed"),
    [("tea , we like .", True), ("we don 't like tea .", False), ("where is my passport ?", False)],
)
def test_a_slip_or_a_misaligned_pair_is_not_believed(normalizer, in_corpus, is_believed):
    own, words = CheckedList(NBest.of([["we", "like", "tea", "."]])), tuple(in_corpus.split())
    chosen = normalizer._corpus._preferred(sentence(normalizer, "我们喜欢茶。"), own, [words], 1)
    assert (tuple(chosen.nbest.hypothesis(0)) == words) == is_believed
