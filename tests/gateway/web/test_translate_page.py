"""The page at /, in a real browser."""

import re

import pytest

from tests.browser import chromium, page  # noqa: F401
from tests.requirements import require_module


@pytest.fixture
def expect():
    require_module("playwright")
    return require_module("playwright.sync_api").expect


@pytest.fixture
def tab(page, server, expect):  # noqa: F811
    page.goto(str(server.client.base_url))
    expect(page.get_by_label("Source language")).to_have_value("zh")
    return page


def test_it_all_works_by_keyboard(tab, expect):
    translation = tab.get_by_role("status")
    tab.keyboard.insert_text("车站在哪里？")
    expect(translation).to_have_text("Where is the station?")
    expect(tab.locator("#alignment")).to_have_accessible_name(re.compile("station from 车站"))

    tab.keyboard.press("Shift+Tab")
    tab.keyboard.type("pool")
    expect(tab.locator("#candidates b")).to_contain_text(["phrase", "btg-bound", "pool"])

    for key in ("Shift+Tab", "Shift+Tab", "Shift+Tab", "Enter"):
        tab.keyboard.press(key)
    expect(translation).to_have_text("车站在哪里？")
    expect(tab.get_by_label("Text to translate")).to_have_value("Where is the station?")
    expect(tab.get_by_label("Strategy")).to_have_value("pool")


def test_pictures_follow_the_sentence_and_the_strategy(page, locked_server, api_keys, expect):  # noqa: F811
    page.add_init_script(f"sessionStorage.setItem('motet-api-key', '{api_keys[0]}')")
    page.goto(str(locked_server.client.base_url))
    page.get_by_label("Strategy").select_option("fast")
    page.get_by_label("Text to translate").fill("谢谢。我喜欢茶。")
    page.get_by_label("Sentence").select_option("1")
    expect(page.locator("#alignment")).to_contain_text("tea")
    page.get_by_role("button", name="Try cn-wra").click()
    expect(page.locator("#network .chosen", has_text="tea")).to_be_visible()
    expect(page.locator("#network")).to_be_focused()


def test_text_stays_text(tab, expect):
    markup = '<img src="x" id="planted"><b id="planted">'
    tab.get_by_label("Strategy").select_option("pool")
    tab.get_by_label("Text to translate").fill(f"你好。{markup} 谢谢。")
    expect(tab.get_by_role("status")).to_contain_text("<img")
    expect(tab.locator("#candidates")).to_contain_text("<img")
    assert tab.locator("#planted, main img").count() == 0


def test_nothing_overflows_a_phone(tab, expect):
    tab.set_viewport_size({"width": 320, "height": 640})
    tab.get_by_label("Source language").select_option("auto")
    tab.get_by_label("Text to translate").fill("我们明天想去博物馆，" * 4 + "x" * 80 + "。谢谢。")
    expect(tab.locator("#reading")).to_have_text("Detected: Chinese")
    assert tab.evaluate("document.documentElement.scrollWidth") == 320


def test_a_failure_replaces_the_old_translation(tab, expect):
    tab.get_by_label("Text to translate").fill("谢谢。")
    expect(tab.get_by_role("status")).to_have_text("Thank you.")
    tab.get_by_label("Text to translate").fill("a" * 100_001)
    expect(tab.get_by_role("alert")).to_contain_text("100,000 characters")
    expect(tab.get_by_role("status")).to_be_empty()


def test_it_asks_for_a_required_key(page, locked_server, api_keys, expect):  # noqa: F811
    page.goto(str(locked_server.client.base_url))
    page.get_by_label("Text to translate").fill("谢谢。")
    for key, message in (("wrong", "needs an API key"), (api_keys[0], "unknown")):
        expect(page.get_by_role("alert")).to_contain_text(message)
        page.get_by_label("API key").fill(key)
        page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_have_text("Thank you.")
    expect(page.get_by_label("API key")).to_be_hidden()
