"""The console in a real browser, on two gateways that share a store and their services.

The operator is on the first gateway, and users are on the second.
"""

import re
import shutil
from itertools import combinations

import pytest

from motet_gateway.api import app
from motet_gateway.api.routes import experiments as experiment_routes
from motet_gateway.cluster import registry
from motet_models.bundle import Draft
from motet_models.search.storage import set_weights
from motet_models.versions.folder import ModelFolder
from motet_services import rollout
from tests import browser
from tests.browser import PHONE, expect, fail_with, new_key, overflows, stop_clock, tab_to
from tests.commands import run_motet
from tests.corpus import dialogue_pairs
from tests.fleets import eventually
from tests.sites import Site

chromium, page = browser.chromium, browser.page

KEY = "密钥-voilà"  # its last byte is a space in Latin-1
MARKUP = "<img src=x onerror=alert(1)>"
LONG = "L" * 64
TEXTS = [f"{source} {MARKUP}" for source, _ in dialogue_pairs(3, seed=7)]


@pytest.fixture(scope="module")
def site(chromium, models, tmp_path_factory):
    """zh-en has a second version that is not served, and whose `phrase` rambles."""
    folder = shutil.copytree(models, tmp_path_factory.mktemp("site") / "models")
    with Draft.revise(folder, "zh-en") as draft:
        set_weights(draft, "phrase", {"words": 50.0, "lm": 0.0})
        rambling = draft.publish(False).card.version
    ModelFolder(folder / "zh-en").record_scores(rambling, {"dev BLEU": 12.345})
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(experiment_routes, "SETTLE_SECONDS", 0.1)
        patch.setattr(app, "SYNC_SECONDS", 0.05)
        patch.setattr(app, "REVIEW_SYNC_SECONDS", 0.2)
        patch.setattr(rollout, "_POLL_SECONDS", 0.3)
        patch.setattr(registry, "_POLL_SECONDS", 0.3)
        with Site(folder, folder / "store", KEY) as site:
            site.current, site.rambling = ModelFolder(folder / "zh-en").current, rambling
            yield site


@pytest.fixture
def console(page, site):
    """Opens an address of the console, signed in and with its clock stopped."""
    stop_clock(page)
    page.add_init_script(f"sessionStorage.setItem('motet-admin-key', '{KEY}')")
    yield lambda address="", gateway=0: page.goto(
        f"{site.gateways[gateway].url}/experiments/ui/#/{address}"
    )
    for each in site.admin.get("/experiments").json()["experiments"]:
        if each["promoted"]:
            site.admin.delete(f"/experiments/{each['name']}/promote")
        site.admin.delete(f"/experiments/{each['name']}/results").raise_for_status()


def translate(site, text="谢谢。", **fields):
    request = {"q": text, "source": "zh", "target": "en"} | fields
    return site.user.post("/translate", json=request).raise_for_status().json()


def start(site, name="trial", arms=None, texts=TEXTS):
    """By default, two arms that differ on every text. It returns once users are in it."""
    rambling = {"model": f"zh-en@{site.rambling}", "strategy": "phrase"}
    plan = {"arms": arms or {"a": {"strategy": "btg-bound"}, "b": rambling}, "pair": "zh-en"}
    site.admin.put(f"/experiments/{name}", json=plan | {"guard": False}).raise_for_status()
    if texts:
        eventually(lambda: translate(site, "").get("experiment", {}).get("name") == name)
        translate(site, texts)
        eventually(lambda: site.admin.get(f"/experiments/{name}/differences").json()["compared"])


def votes(site, name="trial"):
    return site.admin.get(f"/experiments/{name}").json()["votes"]


def total(votes):
    return sum(sum(each["wins"].values()) + each["ties"] for each in votes)


def button(scope, name):
    return scope.get_by_role("button", name=name, exact=True)


def press(page, target, confirm=None):
    """Presses a button by keyboard, says yes if asked, and lets the page take the next press."""
    expect(target).to_be_enabled()
    target.press("Enter")
    if confirm:
        tab_to(page, button(page.get_by_role("dialog"), confirm))
        page.keyboard.press("Enter")
    page.clock.run_for(600)


def look_again(page):
    page.clock.fast_forward(5000)


def test_signing_in_and_out_with_a_key_that_is_not_ascii(page, site):
    page.set_viewport_size(PHONE)
    page.goto(f"{site.gateways[0].url}/experiments/ui")
    assert page.url.endswith("/experiments/ui/")
    for key in ("wrong", KEY):
        expect(page.get_by_label("Admin key")).to_be_focused()
        expect(button(page, "Open")).to_be_in_viewport(ratio=1)
        page.keyboard.insert_text(key)
        page.keyboard.press("Enter")
        if key != KEY:
            expect(page.get_by_role("alert")).to_have_text("That is not this server's admin key.")
    expect(page.get_by_text("No experiments yet.")).to_be_visible()
    button(page, "Sign out").click()
    page.reload()
    expect(page.get_by_label("Admin key")).to_be_visible()

    listed = run_motet("experiment", "list", "--url", site.gateways[0].url, MOTET_ADMIN_KEY=KEY)
    assert listed.stdout.startswith("No experiments."), listed.stderr


def test_an_experiment_from_the_form_to_its_deletion_by_keyboard(page, site, console):
    console()
    tab_to(page, page.get_by_role("link", name="Start an experiment"))
    page.keyboard.press("Enter")
    expect(page.get_by_label("Name", exact=True)).to_be_focused()
    for typed in ("ui", "zh-en", "150"):  # the console's own address ends in this name
        page.keyboard.type(typed)
        page.keyboard.press("Tab")
    button(page, "Add an arm").press("Enter")
    third = page.get_by_role("group", name="Arm 3")
    expect(page.get_by_role("alert")).to_have_text("Choose a model or a strategy for arm c.")
    third.get_by_label("Model").select_option(f"zh-en@{site.rambling}")
    third.get_by_label("Shadow").press("Space")
    press(page, button(page, "Start"))
    expect(page.get_by_label("Traffic")).to_be_focused()  # the browser says what it can be
    page.get_by_label("Traffic").fill("25")
    press(page, button(page, "Start"))
    expect(page.get_by_role("status")).to_contain_text("ui is running.")
    assert page.url.endswith("#/experiments/ui")
    plan = site.admin.get("/experiments/ui").json()["experiment"]["plan"]
    assert (plan["pair"], plan["traffic"], [*plan["arms"]]) == ("zh-en", 0.25, ["a", "b", "c"])
    assert plan["arms"]["c"] == {"model": f"zh-en@{site.rambling}", "weight": 1, "shadow": True}

    page.get_by_label("Traffic").fill("100")
    press(page, button(page, "Change"))
    expect(page.get_by_role("status")).to_contain_text("It now takes 100% of zh-en.")
    eventually(lambda: "experiment" in translate(site))

    press(page, button(page, "Stop"))
    page.keyboard.press("Escape")
    expect(button(page, "Stop")).to_be_focused()
    press(page, button(page, "Stop"), "Stop")
    expect(page.locator("#verdict")).to_contain_text("It stopped with too little data")
    assert page.evaluate("document.activeElement.closest('main') !== null")
    press(page, button(page, "Delete"), "Delete")
    expect(page.get_by_text("No experiments yet.")).to_be_visible()


def test_a_new_experiment_appears_and_a_failed_report_is_an_error_alone(page, site, console):
    console()
    expect(page.get_by_text("No experiments yet.")).to_be_visible()
    start(site, "one", texts=())
    site.admin.delete("/experiments/one")
    start(site, "two", texts=())
    look_again(page)
    expect(page.locator("tbody tr")).to_contain_text(
        [re.compile("two.*zh-en.*running.*Not enough"), re.compile("one.*stopped.*too little")]
    )
    page.get_by_role("link", name="one").click()
    expect(page.locator("#verdict")).to_be_visible()
    page.route("**/experiments/two", fail_with(503, "the store did not answer: try again shortly"))
    console("experiments/two")
    expect(page.get_by_role("alert")).to_contain_text("The store did not answer")
    expect(page.locator("#verdict, #arms")).to_have_count(0)


def test_each_ballot_takes_one_vote_and_does_not_come_back(page, site, console):
    start(site)
    console("experiments/trial")
    left, remaining = page.locator(".candidate").first, page.locator("#remaining")
    expect(remaining).to_contain_text("3 to go")
    expect(page.locator("#source")).to_contain_text(MARKUP)
    expect(page.locator("main img")).to_have_count(0)
    source, chosen = page.locator("#source").text_content(), left.text_content()

    left.click()
    expect(remaining).to_contain_text("2 to go")
    for gap in (80, 170):
        page.clock.run_for(gap)
        left.click(force=True)
    page.clock.run_for(600)
    rows = site.admin.get("/experiments/trial/differences").json()["differences"]
    [texts] = [row["translations"] for row in rows if row["source"] == source]
    wins = {arm: int(text == chosen) for arm, text in texts.items()}
    assert votes(site) == [{"wins": wins, "ties": 0}]

    page.set_viewport_size(PHONE)
    page.route("**/votes", fail_with(503, "the store did not answer"), times=1)
    press(page, left)
    expect(page.get_by_role("alert")).to_contain_text("Your vote was not counted.")
    expect(page.get_by_role("alert")).to_be_in_viewport(ratio=1)
    press(page, left)
    expect(remaining).to_contain_text("1 to go")
    press(page, button(page, "Neither is better"))
    expect(remaining).to_contain_text("nothing more to vote on")

    translate(site, "我喜欢茶。")
    eventually(lambda: site.admin.get("/experiments/trial/differences").json()["compared"] == 4)
    page.reload()
    expect(page.locator("#source")).to_have_text("我喜欢茶。")
    expect(remaining).to_contain_text("1 to go")
    assert total(votes(site)) == 3


def test_a_vote_goes_to_the_experiment_that_made_the_texts(page, site, console):
    start(site)
    console("experiments/trial")
    expect(page.locator("#source")).to_be_visible()
    site.admin.delete("/experiments/trial")
    start(site, texts=["我喜欢茶。"])
    press(page, page.locator(".candidate").first)
    expect(page.locator("#source")).to_have_text("我喜欢茶。")
    assert (total(votes(site, "trial.1")), total(votes(site))) == (1, 0)

    page.route("**/experiments/trial.1", lambda _route: None)  # it never answers
    console("experiments/trial.1")
    expect(page.get_by_text("Loading…")).to_be_visible()
    expect(page.locator(".candidate")).to_have_count(0)


def test_the_promotion_in_force_is_shown_and_an_undo_says_what_it_did(page, site, console):
    for name, strategy in (("first", "fast"), ("second", "phrase")):
        start(site, name, {"a": {"strategy": strategy}, "b": {"strategy": "best"}}, texts=())
        console(f"experiments/{name}")
        expect(page.get_by_role("heading", name=name)).to_be_visible()
        press(page, button(page, "Promote a"), "Promote")
        expect(page.get_by_role("status")).to_contain_text(f"with {strategy}.")
    eventually(lambda: translate(site)["strategy"] == "phrase")
    console()
    lost = "but not in force: zh-en uses phrase (promoted in second)"
    expect(page.locator("tbody tr")).to_contain_text(["promoted, in force on zh-en", lost])
    console("models")
    expect(page.get_by_role("region", name="zh-en")).to_contain_text("phrase, promoted in second")

    for name, effect in (("first", "Nothing changes: zh-en still"), ("second", "with best.")):
        console(f"experiments/{name}")
        expect(page.get_by_role("heading", name=name)).to_be_visible()
        press(page, button(page, "Undo the promotion"), "Undo")
        expect(page.get_by_role("status")).to_contain_text(effect)


def test_four_arms_with_long_names_are_legible_on_a_phone(page, site, console):
    names = [LONG[:-1] + letter for letter in "abcd"]
    start(site, LONG, {name: {"strategy": "fast"} for name in names}, TEXTS[:1])
    # The arms are alike, so that their labels would fall on each other.
    report = site.admin.get(f"/experiments/{LONG}").json()
    for arm in report["arms"].values():
        arm |= {"mean_feedback": 0.7, "latency_ms": {"p50": 9, "p95": 1234, "p99": 2000}}
    band = {"difference": 0.001, "low": -0.0123, "high": 0.0123}
    looks = [each | band for each in report["intervals"]]
    report["history"] = [{"time": day * 86_400, "intervals": looks} for day in (330, 360)]
    page.route(f"**/experiments/{LONG}", lambda route: route.fulfill(json=report))
    page.set_viewport_size(PHONE)
    for address, part in (("", "td"), ("new", "select"), ("models", "dd"), ("review", ".card")):
        console(address)
        expect(page.locator(part).first).to_be_visible()
        assert not overflows(page), address
    console(f"experiments/{LONG}")
    expect(page.locator("figure")).to_have_count(7)
    assert not overflows(page)
    assert all(each.bounding_box()["width"] > 300 for each in page.locator(".arm").all())

    boxes = "all => all.map(one => [one, ...one.querySelectorAll('text')].map(BOX))"
    boxes = boxes.replace("BOX", "each => each.getBoundingClientRect().toJSON()")
    for frame, *labels in page.locator("figure svg").evaluate_all(boxes):
        assert all(frame["left"] <= x["left"] and x["right"] <= frame["right"] for x in labels)
        assert all(frame["top"] <= x["top"] and x["bottom"] <= frame["bottom"] for x in labels)
        assert min(each["height"] for each in labels) >= 11
        assert not any(overlap(*two) for two in combinations(labels, 2))


def overlap(a, b):
    across = a["left"] < b["right"] and b["left"] < a["right"]
    return across and a["top"] + 1 < b["bottom"] and b["top"] + 1 < a["bottom"]


def test_a_version_is_promoted_and_rolled_back(page, site, console):
    console("models")
    pair = page.get_by_role("region", name="zh-en")
    expect(pair.get_by_role("row", name=site.rambling)).to_contain_text("12.35")
    for label, verb, version in (
        (f"Promote {site.rambling}", "Promote", site.rambling),
        ("Roll back", "Roll back", site.current),
    ):
        press(page, button(pair, label), verb)
        eventually(lambda version=version: translate(site)["model"] == f"zh-en@{version}")
        eventually(lambda version=version: version in site.admin.get("/status").json()["models"][1])
        page.reload()
        expect(pair.get_by_role("row", name=version)).to_contain_text("in force")

    stale = site.admin.post("/admin/models/zh-en/rollback", json={"current": site.rambling})
    assert (stale.status_code, "meanwhile" in stale.text) == (409, True)
    console("models", gateway=1)
    expect(page.locator("#obstacle")).to_contain_text("no folder of models")
    expect(pair.locator("tbody tr")).to_have_count(2)
    expect(pair.get_by_role("button")).to_have_count(0)


def test_corrections_and_warnings_are_reviewed_into_a_memory(page, site, console):
    api_key = new_key(site.models / "store", "desk")
    english = {"source": "en", "target": "zh"}

    def correct(text, correction):
        body = {"id": translate(site, text)["id"], "correction": correction}
        return site.user.post("/feedback", json=body)

    def waiting():
        queues = site.admin.get("/admin/review").json()["queues"]
        return [queues[kind]["waiting"] for kind in ("corrections", "warnings")]

    assert translate(site, "I like xyzzy.", **english)["warnings"]
    assert (correct("谢谢。", "Ta.").status_code, waiting()) == (404, [0, 0])
    console("review")
    for label in ("Answers with warnings", "Corrections"):
        page.get_by_role("checkbox", name=label).press("Space")
        expect(page.get_by_role("status")).to_contain_text(f"{label} are now kept.")
        page.clock.run_for(600)
    eventually(lambda: correct("谢谢。", f"Thanks {MARKUP}").is_success)
    translate(site, "I like plugh.", **english)
    eventually(lambda: waiting() == [1, 1])
    look_again(page)
    correction, warned = page.locator(".item").first, page.locator(".item").last
    expect(warned.locator("mark")).to_have_text(["plugh", "plugh"])
    expect(correction.locator("ins")).to_contain_text("<img")

    page.get_by_label("Of the API key").select_option("desk")
    correction.get_by_role("textbox").fill("Many thanks.")
    press(page, button(correction, "Accept"))
    expect(page.get_by_role("status")).to_contain_text("Added to the memory reviewed.")
    assert translate(site, memory="reviewed", api_key=api_key)["translatedText"] == "Many thanks."
    press(page, button(warned, "Reject"))
    expect(page.locator(".item")).to_have_count(0)
    assert waiting() == [0, 0]


def test_a_decoder_that_fails_shows_on_both_gateways(page, site, console):
    start(site)
    site.services["btg-bound"].stop()
    try:
        for gateway in site.gateways:
            status = f"{gateway.url}/status"
            eventually(lambda url=status: site.user.get(url).json()["state"] == "degraded")
        for number in (0, 1):
            console("models", number)
            services = page.get_by_role("region", name="zh-en").locator("dl").last
            expect(services).to_contain_text(re.compile("btg-bounddown.*phrase1 of 1 up"))
        assert translate(site, strategy="pool")["degraded"] == ["decoder:btg-bound"]

        console("experiments/trial", 1)
        expect(page.get_by_role("alert")).to_contain_text("decoder:btg-bound did not answer")
        with page.expect_response("**/experiments/trial"):
            look_again(page)
        expect(page.get_by_role("alert")).to_be_visible()
        expect(page.locator("#remaining")).to_have_count(0)
    finally:
        site.services["btg-bound"].start()
    eventually(lambda: site.user.get("/status").json()["state"] == "ok")
    button(page, "Try again").click()
    press(page, page.locator(".candidate").first)
    expect(page.locator("#remaining")).to_contain_text("2 to go")
    assert total(votes(site)) == 1
