import asyncio
import gc
import shutil
from pathlib import Path

import pytest

from motet_models.bundle import Bundle
from motet_models.search.storage import set_weights
from motet_models.versions.folder import ModelFolder
from motet_services import rollout
from motet_services.combiner.service import Combiner
from motet_services.rollout import RollingTransport
from motet_shared.cards import ModelId
from motet_shared.errors import UnavailableError
from tests.fleets import publish_revision

pytestmark = pytest.mark.anyio


@pytest.fixture
def folder(models, tmp_path, monkeypatch):
    monkeypatch.setattr(rollout, "_POLL_SECONDS", 0.02)
    monkeypatch.setattr(rollout, "_RETRY_SECONDS", 0.02)
    shutil.copytree(models / "zh-en", tmp_path / "zh-en")
    return tmp_path


def current(folder):
    return ModelId.of(Bundle.open(folder / "zh-en").card)


def publish(folder):
    publish_revision(folder, lambda draft: set_weights(draft, "phrase", {"words": 9.0}))
    return current(folder)


async def until(condition):
    async with asyncio.timeout(60):
        while not condition():
            await asyncio.sleep(0.02)


def decoder(folder, system="phrase"):
    return RollingTransport(folder, ["decoder"], [system])


async def test_a_version_is_held_for_as_long_as_a_gateway_names_it(folder, monkeypatch):
    old, new = current(folder), publish(folder)
    transport = decoder(folder)
    async with transport.connected():
        transport.keep([old, ModelId("..", "..")])
        await until(lambda: set(transport.held) == {old, new})
        assert transport.current == {"zh-en": new}
        monkeypatch.setattr(rollout, "_KEEP_SECONDS", 0)
        transport.keep([old, new])
        await until(lambda: set(transport.held) == {new})


async def test_a_damaged_version_is_not_offered_until_it_is_mended(folder, caplog):
    transport = decoder(folder)
    old, new = current(folder), publish(folder)
    part = settings(folder, new)
    whole = part.read_bytes()
    part.write_bytes(whole[:10])
    async with transport.connected():
        await until(lambda: "is damaged" in caplog.text)
        assert list(transport.held) == [transport.current["zh-en"]] == [old]
        part.write_bytes(whole)
        await until(lambda: transport.current["zh-en"] == new)


async def test_a_decoder_holds_only_its_own_systems(folder):
    assert [tuple(card.systems) for card in await decoder(folder).cards()] == [("phrase",)]
    assert await decoder(folder, "hiero").cards() == []


async def test_kept_versions_are_loaded_on_demand_and_only_so_many(folder, monkeypatch):
    monkeypatch.setattr(rollout, "MAX_KEPT_VERSIONS", 0)
    monkeypatch.setattr(rollout, "_IDLE_SECONDS", 0)
    first, second = current(folder), publish(folder)
    last = ModelId.parse(publish_revision(folder, lambda draft: draft.save("mark", 1)))
    transport = decoder(folder)
    async with transport.connected():
        for model in (first, second):
            assert ModelId.of(await transport.load(model)) == model
            assert set(transport.held) == {model, last}
        monkeypatch.setattr(rollout, "_TRIES_FOR_ROOM", 0)
        with pytest.raises(UnavailableError, match="too many versions"):
            await transport.load(first)


async def test_a_kept_version_that_is_damaged_is_refused_without_its_path(folder):
    old, new = current(folder), publish(folder)
    settings(folder, old).unlink()
    transport = decoder(folder)
    async with transport.connected():
        with pytest.raises(UnavailableError, match=f"^{old} cannot be loaded: the server's log"):
            await transport.load(old)
        assert list(transport.held) == [new]


def settings(folder, model):
    return folder / "zh-en" / model.version / "systems" / "phrase" / "settings.json"


async def test_a_start_passes_over_damaged_and_rolled_back_versions_until_mended(folder, caplog):
    good, _ = current(folder), publish(folder)
    ModelFolder(folder / "zh-en").roll_back()
    earlier = ModelId.parse(publish_revision(folder, lambda draft: draft.save("mark", 1)))
    publish_revision(folder, lambda draft: draft.save("mark", 2))
    for damaged in (earlier, current(folder)):
        settings(folder, damaged).unlink()
    transport = decoder(folder)
    assert transport.current == {"zh-en": good}
    assert f"using the last good version, {good}: " in caplog.text
    async with transport.connected():
        shutil.copyfile(settings(folder, good), settings(folder, current(folder)))
        await until(lambda: transport.current["zh-en"] == current(folder))


@pytest.mark.parametrize("has_manifest", [True, False])
async def test_a_half_copied_model_holds_back_no_other(folder, models, has_manifest):
    left_out = shutil.ignore_patterns("*.npy", *([] if has_manifest else ["manifest.json"]))
    shutil.copytree(models / "en-zh", folder / "en-zh", ignore=left_out)
    transport = decoder(folder)
    assert list(transport.current) == ["zh-en"]
    async with transport.connected():
        shutil.copytree(models / "en-zh", folder / "en-zh", dirs_exist_ok=True)
        await until(lambda: list(transport.current) == ["en-zh", "zh-en"])


def test_a_start_warms_every_aligner_for_combining_texts(folder, monkeypatch):
    warmed = []
    monkeypatch.setattr(Combiner, "combine_texts", lambda _, how, __: warmed.append(how) or [])
    RollingTransport(folder, ["combiner"]).close()
    assert {each.aligner for each in warmed} == {"ter", "cla", "ihmm", "inchmm", "wra"}


def test_trying_a_damaged_version_again_leaves_no_file_open(folder, monkeypatch):
    monkeypatch.setattr(rollout.log, "disabled", True)  # pytest would keep each traceback
    transport = decoder(folder)
    (folder / "zh-en" / publish(folder).version / "lm" / "states.npy").unlink()
    gc.disable()  # a server looks for cycles seldom
    try:
        open_files = [transport._catch_up() or len([*Path("/dev/fd").iterdir()]) for _ in range(3)]
    finally:
        gc.enable()
    assert open_files[-1] <= open_files[0]
