"""A real browser. A test module imports both `chromium` and `page`."""

import re
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from motet.admin import with_store
from motet_gateway.store.keys import Keys
from tests.requirements import require, require_module

ELSEWHERE = re.compile(r"^(?!http://127\.0\.0\.1:)")
PHONE = {"width": 390, "height": 660}


@pytest.fixture(scope="module")
def chromium():
    require_module("playwright")
    from playwright.sync_api import expect, sync_playwright

    program = shutil.which("chromium") or shutil.which("chromium-browser")
    require(program, "chromium is not installed")
    expect.set_options(timeout=30_000)
    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=program, args=["--no-proxy-server"])


@pytest.fixture
def page(chromium):
    """Fails the test on a script error, or on a request to anywhere but this machine."""
    faults = []

    def refuse(route):
        faults.append(f"asked for {route.request.url}")
        route.abort()

    with chromium.new_context(locale="en-US") as context:
        context.route(ELSEWHERE, refuse)
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error.message))
        page.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
        yield page
    assert not faults


def expect(locator):
    return require_module("playwright.sync_api").expect(locator)


def stop_clock(page):
    """The page's timers then fire only with `page.clock.run_for`, however busy the machine is."""
    page.clock.install(time=0)
    page.clock.pause_at(86_400)


def new_key(store, name, **settings):
    """Makes an API key on another thread, since Playwright has this one's event loop."""
    with ThreadPoolExecutor(1) as thread:
        made = thread.submit(with_store, str(store), lambda it: Keys(it).create(name, **settings))
        return made.result()


def fail_with(status, message, **headers):
    """A handler for `page.route`."""
    return lambda route: route.fulfill(status=status, json={"error": message}, headers=headers)


def tab_to(page, locator):
    """Reaches an element by the keyboard alone."""
    expect(locator).to_be_visible()
    for _ in range(60):
        if locator.evaluate("element => element === document.activeElement"):
            return
        page.keyboard.press("Tab")
    raise AssertionError(f"Tab never reaches {locator}")


def overflows(page):
    return page.evaluate("document.documentElement.scrollWidth > innerWidth")
