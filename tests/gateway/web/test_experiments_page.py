"""The experiments page, in a real browser."""

import pytest

from tests.browser import chromium, page  # noqa: F401
from tests.commands import running_motet
from tests.corpus import dialogue_pairs
from tests.requirements import require_module

ADMIN = {"Authorization": "Bearer secret"}
MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def client(models, tmp_path_factory):
    """A server on which users have liked arm b and disliked arm a."""
    store = tmp_path_factory.mktemp("page") / "store"
    options = ("--models", models, "--store", store)
    with running_motet("serve", *options, MOTET_ADMIN_KEY="secret") as (_, _, client):
        arms = {"a": {"strategy": "phrase"}, "b": {"strategy": "btg-bound"}}
        client.put("/experiments/trial", json={"arms": arms}, headers=ADMIN).raise_for_status()
        for source, _ in dialogue_pairs(70, seed=7):
            text = f"{source[::-1]} {MARKUP}"  # backwards, so that the decoders disagree
            request = {"q": text, "source": "zh", "target": "en"}
            reply = client.post("/translate", json=request).json()
            rating = float(reply["experiment"]["arm"] == "b")
            client.post("/feedback", json={"id": reply["id"], "rating": rating}).raise_for_status()
        yield client


def test_from_the_key_to_a_vote(client, page):  # noqa: F811
    expect = require_module("playwright.sync_api").expect
    page.goto(str(client.base_url.join("/experiments/ui/")))
    page.get_by_label("Admin key").fill("wrong")
    page.get_by_role("button", name="Open").click()
    expect(page.get_by_role("alert")).to_contain_text("not this server's admin key")
    expect(page.locator("#report")).to_be_hidden()

    page.get_by_label("Admin key").fill("secret")
    page.get_by_role("button", name="Open").click()
    expect(page.locator("#verdict")).to_have_text("Arm b (btg-bound) is better than a (phrase).")
    expect(page.locator("#arms tbody tr")).to_have_count(2)
    expect(page.locator("#intervals .band")).to_be_visible()
    expect(page.locator("#tradeoff .dot")).to_have_count(2)

    expect(page.locator("#source")).to_contain_text(MARKUP)
    expect(page.locator("#differences")).to_contain_text(MARKUP)
    expect(page.locator("main img")).to_have_count(0)

    source, chosen = (page.locator(each).text_content() for each in ("#source", "#left"))
    with page.expect_response("**/votes"):
        page.locator("#left").click()
    rows = client.get("/experiments/trial/differences", headers=ADMIN).json()["differences"]
    [texts] = [row["translations"] for row in rows if row["source"] == source]
    wins = {arm: int(text == chosen) for arm, text in texts.items()}
    report = client.get("/experiments/trial", headers=ADMIN).json()
    assert report["votes"] == [{"wins": wins, "ties": 0}]
