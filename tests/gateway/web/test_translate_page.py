"""The page at /, in a real browser."""

import re

import pytest

from tests import browser
from tests.browser import PHONE, expect, fail_with, new_key, overflows, stop_clock, tab_to

chromium, page = browser.chromium, browser.page


@pytest.fixture
def tab(page, server):
    """The page with its clock stopped."""
    stop_clock(page)
    page.goto(str(server.client.base_url))
    expect(page.get_by_label("Source language")).to_have_value("zh")
    return page


def write(page, text, pause=500):
    page.get_by_label("Text to translate").fill(text)
    page.clock.run_for(pause)


def choose(page, label, value):
    page.get_by_label(label).select_option(value)
    page.clock.run_for(1)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def translation(page):
    return page.get_by_role("status", name="Translation")


def test_it_all_works_by_keyboard(page, server):
    page.context.grant_permissions(["clipboard-read"])
    page.goto(str(server.client.base_url))
    expect(page.get_by_label("Text to translate")).to_be_focused()
    page.keyboard.insert_text("车站在哪里？")
    page.keyboard.press("Control+Enter")
    expect(translation(page)).to_have_text("Where is the station?")
    expect(page.locator("#alignment")).to_have_accessible_name(re.compile("station from 车站"))

    page.keyboard.press("Shift+Tab")
    page.keyboard.type("pool")
    expect(page.locator("#candidates b")).to_contain_text(["phrase", "btg-bound", "pool"])
    expect(page.locator("#network .chosen", has_text="station")).to_be_visible()
    tab_to(page, button(page, "Copy"))
    page.keyboard.press("Enter")
    assert page.evaluate("navigator.clipboard.readText()") == "Where is the station?"

    tab_to(page, button(page, "Swap the languages"))
    page.keyboard.press("Enter")
    expect(translation(page)).to_have_text("车站在哪里？")
    expect(page.get_by_label("Text to translate")).to_have_value("Where is the station?")
    expect(page.get_by_label("Strategy")).to_have_value("pool")


def test_pictures_follow_the_sentence_and_the_strategy(page, locked_server, api_keys):
    page.add_init_script(f"sessionStorage.setItem('motet-api-key', '{api_keys[0]}')")
    page.goto(str(locked_server.client.base_url))
    page.get_by_label("Text to translate").fill("谢谢。我喜欢茶。")
    page.get_by_label("Strategy").select_option("fast")
    page.get_by_label("Sentence").select_option("1")
    expect(page.locator("#alignment")).to_contain_text("tea")
    button(page, "Try cn-wra").click()
    expect(page.locator("#network .chosen", has_text="tea")).to_be_visible()
    expect(page.get_by_text("the best path wins")).to_be_visible()


def test_text_stays_text(tab):
    markup = '<img src="x" id="planted"><b id="planted">'
    choose(tab, "Strategy", "pool")
    write(tab, f"你好。{markup} 谢谢。")
    expect(translation(tab)).to_contain_text("<img")
    expect(tab.locator("#candidates")).to_contain_text("<img")
    assert tab.locator("#planted, main img").count() == 0


def test_warnings_and_cleaning_are_marked_on_the_words(tab):
    choose(tab, "Source language", "en")
    write(tab, "I like xyzzy, and the Xyzzyx.")
    expect(tab.locator("#warnings")).to_contain_text("“xyzzy” is not translated")
    expect(tab.locator(".marked mark")).to_have_text(["xyzzy"])
    expect(translation(tab).locator("mark")).to_have_text(["xyzzy"])

    tab.get_by_label("Recogniser output").check()
    write(tab, "um where is the the station")
    expect(tab.locator("#reading del")).to_have_text(["um", "the"])
    expect(tab.locator("#reading ins")).to_have_text(["?"])


def test_marked_changes_lead_from_one_text_to_the_other_in_the_fewest_edits(tab):
    check = """async () => {
      const { withChanges } = await import("./static/shared/marks.js");
      const texts = [""];
      for (const text of texts) if (text.length < 5) texts.push(`${text}甲`, `${text}乙`);
      const common = (a, b) => !a || !b ? 0 : a[0] === b[0] ? 1 + common(a.slice(1), b.slice(1))
        : Math.max(common(a.slice(1), b), common(a, b.slice(1)));
      return texts.flatMap((a) => texts.filter((b) => {
        const parts = withChanges(a, b).flat();
        const side = (tag) =>
          parts.flatMap((p) => !p.tag ? p : p.tag === tag ? p.children : []).join("");
        return side("del") !== a || side("ins") !== b || side("").length !== common(a, b);
      }).map((b) => [a, b]));
    }"""
    assert tab.evaluate(check) == []


def test_a_glossary_an_edit_and_a_file(tab):
    button(tab, "Glossary").click()
    tab.get_by_label("Terms to translate").fill("茶 = oolong\nnonsense")
    expect(tab.get_by_text("Line 2 is not used yet")).to_be_visible()
    write(tab, "我喜欢茶。")
    expect(translation(tab)).to_have_text("I like oolong.")

    button(tab, "Edit").press("Enter")
    expect(tab.get_by_label("Your translation")).to_be_focused()
    tab.get_by_label("Your translation").fill("I am fond of oolong.")
    tab.get_by_label("Memory").fill("page-test")
    tab.keyboard.press("Enter")
    expect(tab.locator("#note")).to_have_text("Saved to the memory page-test.")
    tab.clock.run_for(1)
    expect(translation(tab)).to_have_text("I am fond of oolong.")
    expect(tab.get_by_text("From your memory")).to_be_visible()

    button(tab, "Translate a file").click()
    file = {"name": "菜单.txt", "mimeType": "text/plain", "buffer": "我喜欢茶。\n谢谢。\n".encode()}
    tab.locator("[type=file]").set_input_files(file | {"name": "a.exe"})
    expect(tab.get_by_role("alert")).to_contain_text("a.exe was not translated.")
    tab.locator("[type=file]").set_input_files(file)
    with tab.expect_download() as download:
        tab.get_by_role("link", name="Download the translation of 菜单.txt").click()
    assert download.value.path().read_text() == "I am fond of oolong.\nThank you.\n"

    button(tab, "Memory: page-test").click()
    expect(tab.get_by_label("Translate with")).to_contain_text("page-test (1)")
    choose(tab, "Translate with", "")
    expect(translation(tab)).to_have_text("I like oolong.")


def test_it_recovers_from_a_stopped_server_and_keeps_the_text(tab):
    api = re.compile("/(translate|languages)$")
    tab.route(api, lambda route: route.abort("connectionrefused"))
    write(tab, "谢谢。")
    expect(tab.get_by_role("alert")).to_contain_text("The server cannot be reached.")
    tab.unroute(api)
    tab.clock.run_for(1000)
    expect(translation(tab)).to_have_text("Thank you.")
    expect(tab.get_by_role("alert")).to_have_count(0)

    tab.route(api, lambda route: route.fulfill(status=502, body="<h1>Bad Gateway</h1>"))
    tab.reload()
    expect(tab.get_by_role("alert")).to_contain_text("status 502")
    tab.unroute(api)
    tab.clock.run_for(1000)
    expect(tab.get_by_label("Text to translate")).to_have_value("谢谢。")
    tab.clock.run_for(1)
    expect(translation(tab)).to_have_text("Thank you.")


def test_it_waits_out_a_rate_limit(tab):
    refusal = fail_with(429, "this key may make 10 requests a minute", **{"Retry-After": "40"})
    tab.route("**/translate", refusal, times=1)
    write(tab, "谢谢。")
    expect(tab.get_by_role("alert")).to_contain_text("10 requests a minute")
    tab.clock.run_for(39_000)
    expect(tab.get_by_role("alert")).to_be_visible()
    tab.clock.run_for(1000)
    expect(translation(tab)).to_have_text("Thank you.")


def test_a_paused_server_leaves_no_old_translation(tab):
    write(tab, "谢谢。")
    expect(translation(tab)).to_have_text("Thank you.")
    tab.route("**/translate", lambda _route: None)  # it never answers
    write(tab, "再见！", pause=3000)
    expect(translation(tab)).to_be_empty()
    expect(tab.get_by_text("Waiting for the server…")).to_be_visible()
    tab.clock.run_for(8000)
    expect(tab.get_by_role("alert")).to_contain_text("timed out")


def test_text_and_direction_agree_after_an_early_swap_and_after_back(tab):
    def expect_english():
        expect(tab.get_by_label("Text to translate")).to_have_value("Thank you.")
        expect(tab.get_by_label("Source language")).to_have_value("en")
        tab.clock.run_for(1)
        expect(translation(tab)).to_have_text("谢谢。")

    write(tab, "谢谢。", pause=0)
    button(tab, "Swap the languages").click()
    expect_english()
    tab.get_by_role("link", name="Console").click()
    expect(tab.get_by_label("Admin key")).to_be_visible()
    tab.go_back()
    expect_english()


def test_it_asks_for_a_key_and_spares_its_limit(page, locked_server, locked_store):
    key = new_key(locked_store, "typist", per_minute=10)
    stop_clock(page)
    page.set_viewport_size(PHONE)
    page.goto(str(locked_server.client.base_url))
    write(page, "谢谢。")
    for typed, message in (("密钥", "needs an API key."), (key, "unknown")):
        expect(page.get_by_role("alert")).to_contain_text(message)
        expect(button(page, "Use this key")).to_be_in_viewport(ratio=1)
        page.get_by_label("API key").fill(typed)
        page.keyboard.press("Enter")
        page.clock.run_for(1)
    expect(translation(page)).to_have_text("Thank you.")

    requests = []
    page.on("request", lambda request: requests.append(request.post_data_json["q"]))
    write(page, "", pause=0)
    for at, character in enumerate("我喜欢茶。车站在哪里？谢谢。"):
        page.keyboard.insert_text(character)
        page.clock.run_for(1000 if at % 4 == 3 else 250)
    page.clock.run_for(1500)
    expect(translation(page)).to_have_text("I like tea. Where is the station? Thank you.")
    assert requests == ["我喜欢茶。车站在哪里？谢谢。"]

    button(page, "Change key").click()
    button(page, "Sign out").click()
    page.clock.run_for(1)
    expect(page.get_by_role("alert")).to_contain_text("needs an API key.")


def test_a_phone_shows_long_text_and_errors_in_plain_words(tab):
    tab.set_viewport_size(PHONE)
    choose(tab, "Source language", "auto")
    write(tab, "我们明天想去博物馆，" * 4 + "x" * 80 + "。谢谢。")
    expect(tab.locator("#reading")).to_have_text("Detected: Chinese")
    assert not overflows(tab)

    invalid = "Input should be less than or equal to 10, at `$.alternatives`: /docs describes it"
    tab.route("**/translate", fail_with(400, invalid))
    write(tab, "谢谢。\n" * 50)
    alert = tab.get_by_role("alert")
    expect(alert).to_have_text("“alternatives” should be less than or equal to 10.")
    expect(alert).to_be_in_viewport(ratio=1)
    expect(translation(tab)).to_be_empty()
    # The field scrolls together with the marks under it, and never on its own.
    assert tab.locator("#text").evaluate("field => field.scrollHeight - field.clientHeight") <= 1
    write(tab, "a " * 50_001)
    expect(alert).to_contain_text("over 100,000 characters")
