import pytest

from motet.server.worker_count import default_threads, default_workers
from motet_shared.cards import ModelCard, SystemCard

GIB = 1 << 30


def card(**systems):
    return ModelCard("zh-en", "1", {"phrase": SystemCard(), **systems}, {})


@pytest.mark.parametrize(
    ("cores", "gibibytes", "workers"), [(4, 16, 4), (64, 256, 8), (16, 4, 2), (4, 1, 1), (0, 8, 1)]
)
def test_there_is_a_worker_for_each_core_that_memory_allows(cores, gibibytes, workers):
    assert default_workers([card()], cores, gibibytes * GIB) == workers


@pytest.mark.parametrize(("cores", "workers", "threads"), [(2, 2, 2), (8, 8, 4), (64, 8, 8)])
def test_workers_share_the_cores_but_one_request_can_use_several(cores, workers, threads):
    assert default_threads(cores, workers) == threads


def test_a_neural_system_or_an_engine_is_held_once():
    assert default_workers([card(), card(neural=SystemCard(takes="text"))], 8, 64 * GIB) == 1
