"""Other projects' clients, unmodified, against a local server."""

import pytest

from tests.requirements import require_module


@pytest.fixture(autouse=True)
def _without_proxy(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")


def address(server):
    return str(server.client.base_url).rstrip("/") + "/"


def deepl_client(server, key="unchecked"):
    return require_module("deepl").DeepLClient(key, server_url=address(server))


def test_libretranslatepy(server):
    client = require_module("libretranslatepy").LibreTranslateAPI(address(server), "unchecked")
    assert client.translate("谢谢。\n\n你好。", "zh-Hans", "en") == "Thank you.\n\nHello."
    assert client.translate("Thank you.", "auto", "zh") == "谢谢。"
    assert client.detect("车站在哪里？") == [{"language": "zh", "confidence": 100}]
    assert client.detect("42") == [{"language": "en", "confidence": 0}]
    assert {"en", "zh", "zh-Hans"} <= {each["code"] for each in client.languages()}


def test_deep_translator(server):
    make = require_module("deep_translator").LibreTranslator
    client = make("auto", "English", api_key="unchecked", custom_url=address(server))
    assert client.translate_batch(["你好。", "a & b = 100%"]) == ["Hello.", "a & b = 100%"]


def test_deep_translator_with_required_keys(locked_server, api_keys):
    module, url = require_module("deep_translator"), address(locked_server)
    client = module.LibreTranslator("zh", "en", api_key=api_keys[0], custom_url=url)
    assert client.translate("你好。") == "Hello."
    with pytest.raises(module.exceptions.AuthorizationException):
        module.LibreTranslator("zh", "en", api_key="wrong", custom_url=url).translate("你好。")


def test_deepl_translates(server):
    client = deepl_client(server)
    results = client.translate_text(["谢谢。", "Hello."], target_lang="EN-US", formality="default")
    found = [(one.text, one.detected_source_lang, one.billed_characters) for one in results]
    assert found == [("Thank you.", "ZH", 3), ("Hello.", "EN", 6)]
    options = {"source_lang": "en", "target_lang": "ZH-HANT", "tag_handling": "html"}
    assert client.translate_text("<p>Thank you.</p>", **options).text == "<p>謝謝。</p>"
    options |= {"tag_handling": "xml", "ignore_tags": ["b", "c"]}
    item = "<item><a>{}</a><b>Hello.</b></item>"
    assert client.translate_text(item.format("Thank you."), **options).text == item.format("謝謝。")


def test_deepl_lists_languages_that_it_accepts(server):
    client = deepl_client(server)
    assert [each.code for each in client.get_source_languages()] == ["EN", "ZH"]
    targets = client.get_target_languages()
    assert [each.code for each in targets] == ["EN-GB", "EN-US", "ZH", "ZH-HANS", "ZH-HANT"]
    translations = {client.translate_text("Hello.", target_lang=each).text for each in targets}
    assert translations == {"Hello.", "你好。"}


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"target_lang": "DE"}, "no model for zh-de"),
        ({"tag_handling": "pdf"}, "tag_handling"),
        ({"source_lang": "ZH", "glossary": "absent"}, "no glossary"),
    ],
)
def test_deepl_shows_the_cause_of_an_error(server, options, cause):
    with pytest.raises(require_module("deepl").DeepLException, match=cause):
        deepl_client(server).translate_text("谢谢。", **{"target_lang": "EN-GB"} | options)


def test_deepl_with_required_keys_and_a_glossary(locked_server, api_keys):
    body = {"entries": {"茶": "Oolong"}, "api_key": api_keys[0]}
    locked_server.client.put("/glossaries/drinks", json=body).raise_for_status()
    options = {"source_lang": "ZH", "target_lang": "EN-US", "glossary": "drinks"}
    result = deepl_client(locked_server, api_keys[0]).translate_text("我喜欢茶。", **options)
    assert "Oolong" in result.text
    with pytest.raises(require_module("deepl").AuthorizationException):
        deepl_client(locked_server, "wrong").translate_text("我喜欢茶。", **options)


def test_deepl_fields_as_a_form(server):
    reply = server.client.post("/v2/translate", data={"text": "谢谢。", "target_lang": "en"})
    assert [each["text"] for each in reply.json()["translations"]] == ["Thank you."]
