import resource
import shutil
from contextlib import contextmanager

import numpy as np
import pytest

from motet.training.checkpoints import Checkpoints, TrainingStage
from motet.training.progress import Progress
from motet_models.bundle import Draft
from motet_models.versions.staging import naming_a_full_disk
from motet_shared.errors import MotetError

LARGE = np.zeros(2_000_000)


@contextmanager
def no_room():
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (LARGE.nbytes // 2, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def test_a_draft_without_room_says_so_and_leaves_nothing(tmp_path):
    refusal = pytest.raises(MotetError, match=f"no room for {tmp_path}")
    with no_room(), refusal, Draft.begin(tmp_path, "zh-en") as draft:
        draft.save("large", LARGE)
    assert not [*tmp_path.iterdir()]


def test_training_without_room_says_so_and_resumes(tmp_path):
    ran = []

    def train():
        with Checkpoints.open(tmp_path / "zh-en", "zh-en", "same input", Progress()) as run:
            first = TrainingStage("first", "", lambda: ran.append("first"))
            run.run([first, TrainingStage("large", "", lambda: run.draft.save("large", LARGE))])

    with no_room(), pytest.raises(MotetError, match=r"free some space, and .* resume"):
        train()
    train()
    assert ran == ["first"]


def test_a_librarys_own_error_is_put_down_to_the_disk_only_if_that_is_full(tmp_path, monkeypatch):
    with pytest.raises(RuntimeError), naming_a_full_disk(tmp_path):
        raise RuntimeError("unexpected pos")
    full = shutil.disk_usage(tmp_path)._replace(free=0)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: full)
    with pytest.raises(MotetError, match="no room"), naming_a_full_disk(tmp_path):
        raise RuntimeError("unexpected pos")
