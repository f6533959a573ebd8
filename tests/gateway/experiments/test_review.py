"""What is kept for review, and for how long."""

import time
from contextlib import aclosing
from dataclasses import replace

import pytest
from fastapi.testclient import TestClient

from motet.admin import with_store
from motet.server.apps import gateway
from motet_gateway.api.app import GatewaySettings
from motet_gateway.experiments.corrections import Correction, read_corrections
from motet_gateway.experiments.review import (
    KEEP_DAYS,
    MAX_KEPT,
    MAX_TEXT_CHARACTERS,
    ReviewItem,
    ReviewSettings,
)
from motet_gateway.experiments.traffic import Experiments
from motet_gateway.store import open_store
from motet_gateway.translation.pipeline import PipelineOutput
from motet_shared.documents import FinishedText
from motet_shared.meaning.contracts import MeaningWarning

WARNING = MeaningWarning("negation", "lost", "不", "")
ITEM = ReviewItem("a", time.time(), "zh-en", "谢谢。", "Thank you.", "Thanks.")
ADMIN = {"Authorization": "Bearer admin"}


@pytest.fixture
async def experiments(tmp_path):
    async with aclosing(open_store(str(tmp_path / "store"))) as store:
        yield Experiments(store)


async def kept_after(experiments, sources):
    """Serves each source with a warning, and gives the sources that are then kept."""
    answer = PipelineOutput([FinishedText("x")] * len(sources), [], [(WARNING,)] * len(sources))
    experiments.record(None, "zh-en", sources, answer, None)
    await experiments.review.sync()
    return {item.source for item in await experiments.review.read("warnings")}


@pytest.mark.anyio
async def test_warnings_are_kept_only_while_the_operator_wants_them(experiments):
    assert await kept_after(experiments, ["before"]) == set()
    await experiments.review.configure(ReviewSettings(warnings=True))
    long = "长" * (MAX_TEXT_CHARACTERS + 1)
    assert await kept_after(experiments, ["a", "b", "a", long]) == {"a", "b"}
    await Experiments(experiments.store).review.configure(ReviewSettings())
    assert await kept_after(experiments, ["unaware"]) == set()


@pytest.mark.anyio
async def test_what_is_kept_is_bounded_in_number_and_age(experiments):
    review, store = experiments.review, experiments.store
    old = replace(ITEM, id="old", time=ITEM.time - KEEP_DAYS * 86_400)
    await store.write(
        [review.put("corrections", [old, ITEM]), put := review.put("warnings", [old])]
    )
    await review.sync()
    assert (await store.size(put.table), await review.read("corrections")) == (0, [ITEM])

    many = [replace(ITEM, id=str(at), time=ITEM.time + at) for at in range(MAX_KEPT + 1)]
    await store.write([review.put("warnings", many)])
    await review.sync()
    assert await store.size(put.table) <= MAX_KEPT
    assert await review.find("warnings", str(MAX_KEPT))
    assert await review.read("corrections") == [ITEM]


def test_a_review_reaches_the_corpus_of_corrections(tmp_path):
    address = str(tmp_path / "store")

    async def keep(store):
        experiments = Experiments(store, keep_corrections=True)
        for name in "ab":
            await store.write(experiments.correction_changes(replace(ITEM, id=name)))

    with_store(address, keep)
    accepted = {"translation": "Many thanks.", "memory": "m"}
    with TestClient(gateway([], GatewaySettings(store=address, admin_key="admin"))) as client:
        for path in ("/admin/review", "/admin/models"):
            assert client.get(path).status_code == 401
        client.headers.update(ADMIN)
        for bad in ({"translation": " "}, {"memory": "a b"}, {"key": "nobody"}):
            reply = client.post("/admin/review/items/a/accept", json=accepted | bad)
            assert reply.status_code == 400
        assert client.post("/admin/review/items/a/accept", json=accepted).status_code == 204
        assert [client.delete("/admin/review/items/b").status_code for _ in "12"] == [204, 404]
    corpus = with_store(address, lambda store: read_corrections(store, "zh-en"))
    assert corpus == [Correction("谢谢。", "Many thanks.")]
