import pytest

from motet_gateway.cluster import versions
from motet_gateway.cluster.versions import VersionSelector
from motet_shared.cards import ModelId
from motet_shared.serving.wire import Inventory
from motet_shared.strategy import Decoding, Step, Strategy
from tests.cards import model_card

BEST = Strategy((Decoding("phrase"),), (Step("rescorer", "rerank", ("phrase",), "best"),))
SYSTEMS = {"old": ("phrase",), "new": ("phrase",), "wider": ("phrase", "hiero")}


def choose(chooser, **held):
    """Each replica holds the versions that its string names, and the last is its current one."""
    inventories, provided = [], set()
    for replica, names in held.items():
        name = replica if replica in ("normalizer", "rescorer") else f"decoder:{replica}"
        cards = [model_card(SYSTEMS[each], {"best": BEST}, version=each) for each in names.split()]
        inventories.append(
            Inventory(name.partition(":")[0], tuple(cards), (ModelId.of(cards[-1]),))
        )
        provided |= {(name, ModelId.of(card)) for card in cards}
    chooser.choose(inventories, provided)
    return chooser.cards["zh-en"].version


@pytest.fixture
def chooser():
    chooser = VersionSelector()
    assert choose(chooser, normalizer="old", phrase="old", rescorer="old") == "old"
    return chooser


def test_it_moves_once_every_service_is_ready_and_moves_back(chooser):
    assert choose(chooser, normalizer="old new", phrase="old new", rescorer="old") == "old"
    assert choose(chooser, normalizer="old new", phrase="old new", rescorer="old new") == "new"
    assert choose(chooser, normalizer="new old", phrase="new old", rescorer="old new") == "old"


def test_a_service_that_is_down_holds_nothing_back(chooser):
    assert choose(chooser, normalizer="old new", phrase="old new") == "new"


def test_a_new_system_is_waited_for_but_not_for_ever(chooser, monkeypatch):
    ready = dict.fromkeys(("normalizer", "phrase", "rescorer"), "old wider")
    assert choose(chooser, **ready) == "old"
    monkeypatch.setattr(versions, "NEW_SYSTEM_SECONDS", 0)
    assert choose(chooser, **ready) == "wider"


def test_a_new_system_that_is_ready_is_used_at_once(chooser):
    ready = dict.fromkeys(("normalizer", "phrase", "rescorer"), "old wider")
    assert choose(chooser, **ready, hiero="wider") == "wider"


def test_a_pair_whose_services_are_down_stays_known(chooser):
    assert not chooser.choose([], set())
    assert list(chooser.cards) == ["zh-en"]


def test_a_pinned_version_is_loaded_once_every_service_holds_it(chooser):
    pinned = ModelId("zh-en", "new")
    assert choose(chooser, normalizer="new old", phrase="new old", rescorer="old") == "old"
    assert pinned not in chooser.loaded
    assert choose(chooser, normalizer="new old", phrase="new old", rescorer="new old") == "old"
    assert pinned in chooser.loaded


def test_a_fleet_that_starts_on_a_damaged_version_joins_the_replica_that_fell_back():
    chooser = VersionSelector()
    with pytest.raises(KeyError):
        choose(chooser, normalizer="new", phrase="old", rescorer="new")
    assert ModelId("zh-en", "old") in chooser.proposed
    assert choose(chooser, normalizer="old new", phrase="old", rescorer="old new") == "old"
