"""Every method of the combiner, on a trained model."""

import random
from itertools import combinations

import pytest

from motet_models.bundle import Bundle
from motet_models.combine.methods import METHODS, NETWORK_METHODS
from motet_services.combiner.service import Combiner
from motet_shared.errors import InputError
from motet_shared.nbest import NBest
from motet_shared.sentence import Sentence, Span
from motet_shared.stages import Candidates
from motet_shared.strategy import Step

SYSTEMS = ("one", "two", "three")
SENTENCE = Sentence(
    ("我", "<link>", "要", "<term>", "房间"), (Span(1, "a.example"), Span(3, "big", ("big",)))
)
LINKS = {"i": 0, "<1>": 1, "want": 2, "need": 2, "<3>": 3, "room": 4, "rooms": 4, "a": -1}


@pytest.fixture(scope="module")
def combiner(models):
    return Combiner(Bundle.open(models / "zh-en"))


def listed(texts, shift=0.0):
    words = [text.split() for text in texts]
    links = [[LINKS[word] for word in one] for one in words]
    return NBest.of(words, [shift - rank for rank in range(len(words))], links)


def random_texts(rng):
    plain = [word for word in LINKS if "<" not in word]
    words = [[*rng.choices(plain, k=rng.randint(0, 6)), "<1>", "<3>"] for _ in range(5)]
    return list(dict.fromkeys(" ".join(rng.sample(one, len(one))) for one in words))


def combine(combiner, method, lists, **options):
    step = Step("combiner", method, SYSTEMS, "out", options=options)
    return combiner.combine(step, [Candidates(SENTENCE, lists)])[0]


@pytest.mark.parametrize("method", METHODS)
def test_any_subset_keeps_links_and_markers_and_ignores_raw_scores(combiner, method):
    rng = random.Random(0)
    for present in [subset for size in (1, 2, 3) for subset in combinations(SYSTEMS, size)]:
        texts = {name: random_texts(rng) for name in present}
        combined = combine(combiner, method, {name: listed(one) for name, one in texts.items()})
        for rank in range(len(combined)):
            words = combined.hypothesis(rank)
            assert words.count("<1>") == words.count("<3>") == 1
            assert combined.alignment(rank) == [LINKS[word] for word in words]
        shifted = {name: listed(one, -100 * len(name)) for name, one in texts.items()}
        assert combine(combiner, method, shifted).hypothesis(0) == combined.hypothesis(0)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("text", ["i want a a <3> room <1>", ""])
def test_identical_inputs_come_back_unchanged(combiner, method, text):
    combined = combine(combiner, method, dict.fromkeys(SYSTEMS, listed([text])))
    assert combined.hypothesis(0) == text.split()


def test_simple_voting_counts_first_choices_then_ranks(combiner):
    lists = {"one": listed(["a", "i"]), "two": listed(["i", "a"]), "three": listed(["want", "i"])}
    assert combine(combiner, "vote", lists).hypothesis(0) == ["i"]


def test_selection_prefers_the_fluent_and_complete(combiner):
    texts = ["luggage my is where ?", "where ?", "where is my luggage ?"]
    lists = {name: NBest.of([text.split()]) for name, text in zip(SYSTEMS, texts, strict=True)}
    item = Candidates(Sentence(("我", "的", "行李", "在", "哪里", "？")), lists)
    [chosen] = combiner.combine(Step("combiner", "select", SYSTEMS, "out"), [item])
    assert chosen.hypothesis(0) == texts[2].split()


@pytest.mark.parametrize("method", NETWORK_METHODS)
def test_the_view_shows_the_votes_and_the_best_path(combiner, method):
    texts = ["i need a room", "i want a rooms", "i want a room"]
    lists = {name: listed([text]) for name, text in zip(SYSTEMS, texts, strict=True)}
    step = Step("combiner", method, SYSTEMS, "out", options={"backbones": 2})
    [view] = combiner.show_network(step, [Candidates(SENTENCE, lists)])
    chosen = [arc.word for slot in view.slots for arc in slot if arc.chosen and arc.word]
    assert chosen == combine(combiner, method, lists, backbones=2).hypothesis(0)
    assert " ".join(view.backbone) in texts
    assert [(arc.word, arc.systems) for arc in view.slots[1]] == [
        ("want", ("two", "three")),
        ("need", ("one",)),
    ]
    for slot in view.slots:
        assert sum(arc.share for arc in slot) == pytest.approx(1, abs=1e-3)


def test_a_bad_option_is_named(combiner):
    with pytest.raises(InputError, match=r"backbones = 0\.5"):
        combine(combiner, "cn-ter", {"one": listed(["a"])}, backbones=0.5)
