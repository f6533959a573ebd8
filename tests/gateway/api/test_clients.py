"""Other projects' clients, unmodified, against a local server."""

import json
import subprocess
from pathlib import Path

import pytest

from tests.requirements import require_module, require_program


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


def test_deepl_manages_a_glossary_for_one_pair(server):
    client = deepl_client(server, "bilingual")
    pairs = [(each.source_lang, each.target_lang) for each in client.get_glossary_languages()]
    assert pairs == [("en", "zh"), ("zh", "en")]
    glossary = client.create_glossary("Drinks, 茶", "ZH", "EN-US", {"茶": "Oolong"})
    from_csv = client.create_glossary_from_csv("More", "ZH", "EN", '咖啡,"mocha, iced"')
    assert [each.name for each in client.list_glossaries()] == ["Drinks, 茶", "More"]
    assert client.get_glossary(glossary.glossary_id).entry_count == 1
    assert client.get_glossary_entries(from_csv) == {"咖啡": "mocha, iced"}
    assert "Oolong" in client.translate_text_with_glossary("我喜欢茶。", glossary).text
    client.delete_glossary(glossary)
    with pytest.raises(require_module("deepl").GlossaryNotFoundException):
        client.get_glossary(glossary.glossary_id)


def test_deepl_manages_a_multilingual_glossary(server):
    client = deepl_client(server, "multilingual")
    dictionary = require_module("deepl.api_data").MultilingualGlossaryDictionaryEntries
    glossary = client.create_multilingual_glossary(
        "Drinks", [dictionary("zh", "en", {"茶": "Oolong"})]
    )
    client.update_multilingual_glossary_dictionary(
        glossary, dictionary("zh", "en", {"水": "Evian"})
    )
    client.replace_multilingual_glossary_dictionary(
        glossary, dictionary("en", "zh", {"tea": "乌龙"})
    )
    client.update_multilingual_glossary_name(glossary, "Menu")
    [glossary] = client.list_multilingual_glossaries()
    assert (glossary.name, [each.entry_count for each in glossary.dictionaries]) == ("Menu", [1, 2])
    [found] = client.get_multilingual_glossary_entries(glossary, "zh", "en").dictionaries
    assert found.entries == "茶\tOolong\n水\tEvian"
    options = {"source_lang": "EN", "target_lang": "ZH", "glossary": glossary}
    assert "乌龙" in client.translate_text("I like tea.", **options).text
    client.delete_multilingual_glossary_dictionary(glossary, source_lang="en", target_lang="zh")
    assert len(client.get_multilingual_glossary(glossary.glossary_id).dictionaries) == 1
    client.delete_multilingual_glossary(glossary)
    assert client.list_multilingual_glossaries() == []


def test_deepl_reads_its_own_keys_usage(server):
    client = deepl_client(server, "counted")
    client.translate_text(["谢谢。", "你好。"], target_lang="EN-US")
    usage = client.get_usage()
    assert (usage.character.count, usage.any_limit_reached) == (6, False)
    assert deepl_client(server, "idle").get_usage().character.count == 0


def test_javas_http_client_posts(server):
    require_program("javac")  # without the JDK, java cannot run a source file
    command = [require_program("java"), Path(__file__).with_name("Post.java")]
    body = json.dumps({"q": "谢谢。", "source": "zh", "target": "en"}).encode()
    printed = subprocess.check_output(
        [*command, address(server) + "translate"], input=body, timeout=120
    )
    assert [json.loads(line)["translatedText"] for line in printed.splitlines()] == [
        "Thank you."
    ] * 2
