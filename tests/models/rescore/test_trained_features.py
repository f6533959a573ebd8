"""The features that read a trained part, on a corpus in which adjectives follow their nouns."""

from math import comb, factorial, log, log1p

import numpy as np
import pytest
from scipy.stats import hypergeom

from motet_models import parts
from motet_models.align.aligner import align
from motet_models.align.ibm3 import MAX_SHIFT, Ibm3
from motet_models.align.lexicon import NULL_WORD, translation_probability
from motet_models.align.translations import lexicon_of
from motet_models.arrays import parallel
from motet_models.arrays.compiled import kernel
from motet_models.arrays.ragged import Ragged
from motet_models.arrays.types import frozen
from motet_models.arrays.vocabulary import Vocabulary
from motet_models.bundle import Draft
from motet_models.rescore.features import FEATURES
from motet_models.rescore.linked import LinkedText
from motet_models.rescore.neighbours import NEIGHBOURS, build_neighbour_index
from motet_models.rescore.ngram_lexicon import predicted_matches, train_ngram_lexicon
from motet_models.rescore.training import train_rescorer
from motet_services.rescorer.service import Rescorer
from motet_shared.nbest import NBest
from motet_shared.sentence import Sentence
from motet_shared.stages import Candidates
from motet_shared.strategy import Step

SOURCE = "voit chat noir ."
RIGHT = "sees black cat .", [0, 2, 1, 3]


def pairs():
    random = np.random.default_rng(0)
    verbs = [("voit", "sees", "."), ("aime", "likes", "."), ("où", "where", "?")]
    nouns = [("chat", "cat"), ("chien", "dog"), ("oiseau", "bird"), ("vache", "cow")]
    colours = [("noir", "black"), ("blanc", "white"), ("gris", "grey"), ("", "")]
    for _ in range(600):
        verb, noun, colour = (kind[random.integers(len(kind))] for kind in (verbs, nouns, colours))
        source, target = (verb[0], noun[0], colour[0]), (verb[1], colour[1], noun[1])
        yield tuple([*filter(None, side), verb[2]] for side in (source, target))


def train(draft):
    sources, targets = zip(*pairs(), strict=True)
    source, target = Vocabulary.counted(sources), Vocabulary.counted(targets)
    draft.save(parts.SOURCE_WORDS, source)
    draft.save(parts.TARGET_WORDS, target)
    alignment = align(source.encode(sources), target.encode(targets))
    draft.save(parts.FORWARD_LEXICON, lexicon_of(alignment.grid, alignment.ibm1[0]))
    draft.save(parts.BACKWARD_LEXICON, lexicon_of(alignment.grid, alignment.ibm1[1]))
    draft.save(NEIGHBOURS, build_neighbour_index(*alignment.corpus[:2]))
    train_rescorer(draft, alignment, 3, 0, lambda message: None)


@pytest.fixture(scope="module")
def draft(tmp_path_factory):
    with Draft.begin(tmp_path_factory.mktemp("rescorer"), "fr-en") as draft:
        train(draft)
        yield draft


def features(draft, *hypotheses, source=SOURCE):
    texts, links = zip(*hypotheses, strict=True)
    nbest = NBest.of([text.split() for text in texts], links=links)
    items = [
        Candidates(Sentence(("chien",)), {"in": NBest.of([["dog"]], links=[[0]])}),
        Candidates(Sentence(tuple(source.split())), {"in": nbest}),
    ]
    rescored = Rescorer(draft).rescore(Step("rescorer", "rerank", ("in",), "out"), items)[1]
    return dict(zip(rescored.names, rescored.features.T, strict=True))


@pytest.mark.parametrize(
    ("wrong", "names"),
    [
        (("sees cat black .", [0, 1, 2, 3]), "reordering-rules word-lm word-class-lm"),
        (("sees cat black .", [0, 1, 2, 3]), "joint-forward joint-mirrored"),
        (("sees black dog .", [0, 2, 1, 3]), "ibm3-forward ibm3-backward"),
        (("sees black dog .", [0, 2, 1, 3]), "hypergeometric mutual-information"),
        (("sees black dog .", [0, 2, 1, 3]), "joint-forward joint-mirrored joint-backward"),
        (("sees cat .", [0, 1, 3]), "ibm3-forward ibm3-backward joint-backward"),
        (("where black cat .", [0, 2, 1, 3]), "question-type"),
        (("sees black cat ?", [0, 2, 1, 3]), "question-type"),
    ],
)
def test_each_feature_prefers_the_right_translation(draft, wrong, names):
    found = features(draft, RIGHT, wrong)
    assert [name for name in names.split() if found[name][0] < found[name][1] + 1] == []


@pytest.mark.parametrize("source", ["", "?", SOURCE, "chat " * 250])
def test_every_feature_is_finite_for_any_list(draft, source):
    odd = ("", []), ("?", [-1]), ("unheard of", [300, -7]), ("cat " * 400, [0] * 400)
    found = features(draft, *odd, source=source)
    trained = [each for each in FEATURES if each.parts not in {("segmented",), ("question",)}]
    assert list(found) == [name for feature in trained for name in feature.names]
    assert np.isfinite(list(found.values())).all()


def test_the_ngram_lexicon_expects_the_ngrams_of_the_right_translation(draft):
    lexicon = train_ngram_lexicon(*corpus_of(draft), 30, np.random.default_rng(0))
    source, target = parts.vocabularies(draft)
    given = source.encode([SOURCE.split(), ["où", "vache", "?"]])
    texts = ["sees black cat .", "sees black black cat .", "likes white dog .", "sees black cat ."]
    words = target.encode([text.split() for text in texts])
    text = frozen(LinkedText(given, np.array([0, 0, 0, 1]), words, words.values))
    right, repeated, wrong, unrelated = predicted_matches(lexicon, text)
    assert right == pytest.approx([5, 5, 5, 5], abs=0.5)  # each order counts the end too
    assert repeated[0] == right[0]
    assert wrong == pytest.approx([2, 1, 0, 0], abs=0.3)
    assert unrelated == pytest.approx([1, 0, 0, 0], abs=0.3)


def corpus_of(draft):
    source, target = parts.vocabularies(draft)
    sources, targets = zip(*pairs(), strict=True)
    words = target.encode(targets)
    text = LinkedText(source.encode(sources), np.arange(len(sources)), words, words.values)
    return text, len(source), len(target)


@kernel
def probability(lexicon, given, word):
    return translation_probability(lexicon, given, word)


def test_ibm3_equals_its_formula(draft):
    source = draft.load(parts.SOURCE_WORDS, Vocabulary).ids(SOURCE.split())
    text, links = "sees sees black unheard cat .", [0, 0, 2, None, 1, 3]
    words = draft.load(parts.TARGET_WORDS, Vocabulary).ids(text.split())
    lexicon, (fertilities, distortions, spurious) = draft.load("ibm3-forward", Ibm3)

    def logprob(links):
        nulls, size = links.count(None), len(words)
        total = comb(size - nulls, nulls) * (1 - spurious) ** (size - 2 * nulls) * spurious**nulls
        for position, given in enumerate(source):
            total *= factorial(links.count(position)) * fertilities[given, links.count(position)]
        for step, (word, link) in enumerate(zip(words, links, strict=True)):
            total *= probability(lexicon, NULL_WORD if link is None else source[link], word)
            if link is not None:
                total *= distortions[step - int((link + 0.5) * size / len(source)) + MAX_SHIFT]
        return log(total)

    expected = max(logprob([*links[:3], link, *links[4:]]) for link in (None, 0, 1, 2, 3))
    found = features(draft, (text, [-1 if link is None else link for link in links]))
    assert found["ibm3-forward"][0] == pytest.approx(expected, rel=1e-5)


def test_associations_equal_their_formulas(draft):
    holds = np.array([("chat" in source, "cat" in target) for source, target in pairs()])
    both, (ones, others) = holds.all(axis=1).sum(), holds.sum(axis=0)
    found = features(draft, ("cat", [1]))
    assert found["mutual-information"][0] == pytest.approx(log(both * 600 / (ones * others)))
    expected = log1p(-hypergeom.logpmf(both, 600, ones, others))
    assert found["hypergeometric"][0] == pytest.approx(expected, rel=1e-5)


def test_translations_can_be_mirrored_and_inverted():
    given, words = Ragged.of([[3], [4, 5, 6]]), Ragged.of([[7, 8, 9, 7], [8]])
    text = LinkedText(given, np.array([1, 0]), words, np.array([2, -1, 0, 0, 0], np.int32))
    mirrored, inverted = text.mirrored(), text.inverted()
    assert mirrored.given.values.tolist() == [3, 6, 5, 4]
    assert mirrored.words.values.tolist() == [7, 9, 8, 7, 8]
    assert mirrored.links.tolist() == [2, 2, -1, 0, 0]
    assert inverted.words.values.tolist() == [4, 5, 6, 3]
    assert inverted.links.tolist() == [2, -1, 0, 0]


def test_one_core_trains_the_same_parts(draft, tmp_path, monkeypatch):
    monkeypatch.setattr(parallel, "core_count", lambda: 1)
    with Draft.begin(tmp_path, "fr-en") as other:
        train(other)
        assert other.manifest.checksums == draft.manifest.checksums
