"""/docs, and a page on another origin, in a real browser."""

import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.browser import chromium, page  # noqa: F401

CALL = """async ([url, method, body]) => {
  const headers = { "Content-Type": "application/json", Authorization: "Bearer any" };
  try {
    return await (await fetch(url, { method, headers, body: JSON.stringify(body) })).json();
  } catch {
    return "blocked";
  }
}"""


@pytest.fixture
def other_site(tmp_path):
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as site:
        threading.Thread(target=site.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{site.server_port}/"
        site.shutdown()


def test_another_origin_translates_but_stores_nothing(chromium, server, other_site):  # noqa: F811
    # Not the fixture `page`: while Playwright intercepts requests, it answers preflights itself.
    with chromium.new_page() as tab:
        tab.goto(other_site)

        def call(method, path, body):
            return tab.evaluate(CALL, [str(server.client.base_url.join(path)), method, body])

        request = {"q": "谢谢。", "source": "zh", "target": "en"}
        assert call("POST", "/translate", request)["translatedText"] == "Thank you."
        assert "Field required" in call("POST", "/translate", {})["error"]
        assert call("PUT", "/glossaries/planted", {"entries": {"茶": "coffee"}}) == "blocked"
    assert server.client.get("/glossaries/planted?api_key=any").status_code == 404


def test_docs_needs_no_other_host_and_sends_a_key(page, locked_server, api_keys):  # noqa: F811
    page.goto(str(locked_server.client.base_url.join("/docs")))
    page.get_by_role("button", name="Authorize", exact=True).click()
    form = page.locator(".auth-container", has_text="API key")
    form.get_by_role("textbox").fill(api_keys[0])
    form.get_by_role("button", name="Apply credentials").click()
    form.get_by_role("button", name="Close").click()
    page.locator('[data-path="/translate"]').click()
    page.get_by_role("button", name="Try it out").click()
    with page.expect_response("**/translate") as reply:
        page.get_by_role("button", name="Execute").click()
    assert reply.value.request.headers["authorization"] == f"Bearer {api_keys[0]}"
    assert reply.value.json()["translatedText"]
