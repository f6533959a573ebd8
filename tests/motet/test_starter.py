"""The starter's sources and its lock. Training itself has tests of its own."""

import threading

import pytest
from filelock import FileLock

from motet import starter, training
from motet.corpus import Example
from motet.corpus import starter as corpus
from tests.fleets import eventually


@pytest.mark.parametrize("tatoeba", [[], [Example("你好。", ("Hello.",))]])
def test_it_credits_tatoeba_if_it_learnt_from_it(tmp_path, monkeypatch, capsys, tatoeba):
    runs = []
    monkeypatch.setattr(corpus, "available_corpus", lambda _: tatoeba)
    monkeypatch.setattr(training, "train", lambda pairs, *_, **how: runs.append((pairs, how)))
    starter.starter_models(tmp_path, ["zh-en"])
    [(pairs, how)] = runs
    assert len(pairs) > 10_000
    assert how["further_corpora"] == ([tatoeba] if tatoeba else [])
    assert ("Tatoeba" in how["extras"].licences) == bool(tatoeba)
    assert ("phrasebook alone" in capsys.readouterr().err) != bool(tatoeba)


def test_a_wait_for_another_process_is_explained(tmp_path, monkeypatch):
    said = []
    monkeypatch.setattr(starter, "_say", said.append)
    monkeypatch.setattr(starter, "_train", lambda *_: said.append("trained"))
    waiting = threading.Thread(target=starter.starter_models, args=(tmp_path,))
    with FileLock(tmp_path / ".training.lock"):
        waiting.start()
        assert "Waiting for another process" in eventually(lambda: said, 10)[0]
    waiting.join()
    assert said[1:] == ["trained"]
