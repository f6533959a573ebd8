"""A real browser. A test module imports both `chromium` and `page`."""

import shutil

import pytest

from tests.requirements import require, require_module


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

    def authenticator(route):
        if route.request.url.startswith("http://127.0.0.1:"):
            route.continue_()
        else:
            faults.append(f"asked for {route.request.url}")
            route.abort()

    with chromium.new_context(locale="en-US") as context:
        context.route("**/*", authenticator)
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error.message))
        page.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
        yield page
    assert not faults
