"""The API of `motet serve`, on a real model."""

import json
import random
import shlex
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.corpus import dialogue_pairs
from tests.requirements import require_module

REQUEST = {"q": "谢谢。", "source": "zh", "target": "en"}


def translate(server, **fields):
    reply = server.client.post("/translate", json=REQUEST | fields)
    assert reply.status_code == 200, reply.text
    return reply.json()


def test_one_text(server):
    reply = translate(server, api_key="", format="text", glossary={}, speech=False)
    assert len(reply.pop("id")) == 32
    assert reply.pop("model").startswith("zh-en@")
    assert (reply.pop("degraded"), reply.pop("warnings")) == ([], [])
    assert reply == {"translatedText": "Thank you.", "strategy": "best"}


def test_a_list_has_an_entry_for_each_item(server):
    reply = translate(server, q=["Hello.", "", "Thank you."], source="EN-us", target="zh-CN")
    assert reply["translatedText"] == ["你好。", "", "谢谢。"]
    assert len(set(reply["id"])) == 3
    assert translate(server, q=[])["translatedText"] == []


@pytest.mark.parametrize("strategy", ["best", "fast", "phrase", "btg-bound", "pool"])
def test_alternatives_are_distinct_and_leave_the_best_alone(server, strategy):
    text = dialogue_pairs(1, seed=5)[0][0] + "你好，你叫什么名字？"
    reply = translate(server, q=text, strategy=strategy, alternatives=2)
    assert reply["strategy"] == strategy
    assert len({reply["translatedText"], *reply["alternatives"]}) == 3
    assert reply["translatedText"] == translate(server, q=text, strategy=strategy)["translatedText"]


@pytest.mark.parametrize("channel", ["data", "params", "files"])
@pytest.mark.parametrize(
    ("q", "expected"),
    [(["谢谢。"], "Thank you."), (["你好。", "", "谢谢。"], ["Hello.", "", "Thank you."])],
)
def test_forms_and_query_strings(server, channel, q, expected):
    fields = {"source": "zh", "target": "en", "alternatives": "1", "format": "", "novel": "1"}
    pairs = [*fields.items(), *(("q", text) for text in q)]
    sent = {
        "data": fields | {"q": q},
        "params": pairs,
        "files": [(name, (None, value)) for name, value in pairs],
    }
    reply = server.client.post("/translate", **{channel: sent[channel]}).json()
    assert reply["translatedText"] == expected
    assert "alternatives" in reply


def test_json_is_read_whatever_it_is_called(server):
    body = "\n" + json.dumps(REQUEST)
    headers = {"Content-Type": "application/x-www-form-urlencoded"}
    reply = server.client.post("/translate", content=body.encode("utf-8-sig"), headers=headers)
    assert reply.json()["translatedText"] == "Thank you."


@pytest.mark.parametrize(
    ("media", "body"),
    [
        ("application/x-www-form-urlencoded", b"q=%C4%E3&source=zh&target=en"),
        ("application/x-www-form-urlencoded", b"q=a&source=zh&target=en&glossary={"),
        ("application/x-www-form-urlencoded", b"q=&" * 5000),
        ("multipart/form-data", b"no boundary"),
        ("multipart/form-data; boundary=b", b"not a part"),
    ],
    ids=["gbk", "glossary", "many", "boundary", "part"],
)
def test_a_bad_form_is_400(server, media, body):
    reply = server.client.post("/translate", content=body, headers={"Content-Type": media})
    assert (reply.status_code, list(reply.json())) == (400, ["error"])


def test_each_item_has_its_language_detected(server):
    reply = translate(server, q=["早上好。", "good  Night", "42", "谢谢。"], source="AUTO")
    assert reply["translatedText"] == ["Good morning.", "good  Night", "42", "Thank you."]
    detected = [tuple(each.values()) for each in reply["detectedLanguage"]]
    assert detected == [("zh", 100), ("en", 100), ("en", 0), ("zh", 100)]
    assert len(set(reply["id"])) == 4


def test_a_language_that_is_not_served_is_named_and_refused(server):
    body = {"q": "Je voudrais un café.", "source": "auto", "target": "en"}
    reply = server.client.post("/translate", json=body)
    assert reply.status_code == 400
    assert "French (fr)" in reply.json()["error"]
    assert server.client.post("/detect", json={"q": "駅はどこですか"}).json()[0]["language"] == "ja"


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        ("en", "**Thank you.**\nGood morning.\n- Thank you.\n"),
        ("zt", "**謝謝。**\n早上好。\n- 謝謝。\n"),
    ],
)
def test_each_line_is_translated_from_its_own_language(server, target, expected):
    text = "**Thank you.**\n早上好。\n- 谢谢。\n"
    reply = translate(server, q=f"{text}Привет", source="auto", target=target)
    assert reply["translatedText"] == f"{expected}Привет"
    assert [each["kind"] for each in reply["warnings"]] == ["untranslated"]


def test_markup_has_no_say_in_detection(server):
    page = '<p class="a very long list of plain words">谢谢。</p>'
    reply = translate(server, q=page, source="auto", format="html")
    assert reply["translatedText"] == page.replace("谢谢。", "Thank you.")


@pytest.mark.parametrize(
    ("source", "target", "expected"),
    [
        ("zh", "zt", "我們,謝謝 OK"),
        ("auto", "zh_Hant", "我們,謝謝 OK"),
        ("zh-TW", "zh", "我们,谢谢 OK"),
    ],
)
def test_within_a_language_only_the_script_changes(server, source, target, expected):
    reply = translate(server, q="我们,謝謝 OK", source=source, target=target)
    assert (reply["translatedText"], reply["model"]) == (expected, None)


@pytest.mark.parametrize(
    "heard", [{"q": "uh thank you", "speech": True}, {"recognized": [{"text": "uh thank you"}]}]
)
def test_speech_is_cleaned_first(server, heard):
    reply = translate(server, **{"q": None} | heard, source="auto", target="zh", explain=True)
    assert reply["translatedText"] == "谢谢。"
    assert "hesitations" in [change["step"] for change in reply["explain"]["speech"]["changes"]]


def test_unknown_words_are_dropped_only_on_request(server):
    request = {"q": "I like zyzzyva.", "source": "en", "target": "zh"}
    assert "zyzzyva" in translate(server, **request)["translatedText"]
    assert "zyzzyva" not in translate(server, **request, drop_unknown=True)["translatedText"]


def test_concurrent_requests_each_get_their_own_answer(server):
    texts = [chinese for chinese, _ in dialogue_pairs(100, seed=3)]
    with ThreadPoolExecutor(16) as pool:
        apart = list(pool.map(lambda text: translate(server, q=text)["translatedText"], texts))
    assert apart == translate(server, q=texts)["translatedText"]


@pytest.mark.parametrize(("source", "target"), [("zh", "en"), ("en", "zh")])
def test_any_text_is_translated(server, source, target):
    generator = random.Random(1)
    ranges = [(0, 0x80), (0x80, 0xD800), (0x4E00, 0x5200), (0xE000, 0x110000)]
    texts = [
        "".join(chr(generator.randrange(*generator.choice(ranges))) for _ in range(length))
        for length in [*range(60), 1000]
    ]
    texts += ["你好 hello " * 300, "<0> <s> </s> <link> |||"]
    reply = translate(server, q=texts, source=source, target=target)
    assert len(reply["translatedText"]) == len(texts)


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"q": {"text": "你好"}}, "$.q"),
        ({"q": ["你好", 1]}, "$.q[1]"),
        ({"source": None}, "$.source"),
        ({"alternatives": -1}, "$.alternatives"),
        ({"alternatives": 10**30}, "alternatives"),
        ({"target": "xx"}, "no model for zh-xx"),
        ({"target": "English!"}, "not a language code"),
        ({"strategy": "none-such"}, "choose from best"),
        ({"format": "pdf"}, "$.format"),
        ({"q": None}, "either `q`"),
        ({"recognized": [{"text": "你好"}]}, "either `q`"),
        ({"q": None, "recognized": []}, "$.recognized"),
        ({"speech": True, "format": "html"}, "cannot be HTML"),
        ({"glossary": {"谢谢": " "}}, "blank"),
        ({"glossary": ["谢谢"]}, "$.glossary"),
        ({"glossary": "absent"}, "no glossary 'absent'"),
        ({"q": "a" * 10_001, "explain": True}, "10,000 characters"),
        ({"strategy": "btg-lar"}, "python -m spacy download zh_core_web_sm"),
        ({"source": "auto", "target": "xx"}, "no model for zh-xx"),
        ({"source": "xx", "target": "xx"}, "no model for xx-xx"),
        ({"q": [""] * 1001}, "1,000 items"),
        ({"q": ["a" * 50_001] * 2}, "100,000 characters"),
        ({"padding": "a" * 2**20}, "1 MiB"),
    ],
)
def test_a_bad_field_is_400_with_its_cause(server, fields, cause):
    reply = server.client.post("/translate", json=REQUEST | fields)
    assert reply.status_code == 400
    assert cause in reply.json()["error"]


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"{",
        b"[]",
        b"{}",
        b'{"q": "\\ud800", "source": "zh", "target": "en"}',
        b'{"q": "a\\udc00", "source": "zh", "target": "en"}',
        b'{"q": "\xff", "source": "zh", "target": "en"}',
        pytest.param(b'{"q": ' + b"[" * 100_000, id="deep"),
    ],
)
def test_a_bad_body_is_400(server, body):
    reply = server.client.post("/translate", content=body)
    assert (reply.status_code, list(reply.json())) == (400, ["error"])


@pytest.mark.parametrize(("path", "status"), [("/translate", 405), ("/nowhere", 404)])
def test_routing_errors_have_the_same_shape(server, path, status):
    reply = server.client.get(path)
    assert (reply.status_code, list(reply.json())) == (status, ["error"])


def test_languages(server):
    assert server.client.get("/languages").json() == [
        {"code": "en", "name": "English", "targets": ["zh", "zh-Hans", "zh-Hant"]},
        {"code": "zh", "name": "Chinese", "targets": ["en"]},
        {"code": "zh-Hans", "name": "Chinese (simplified)", "targets": ["en"]},
        {"code": "zh-Hant", "name": "Chinese (traditional)", "targets": ["en"]},
    ]


@pytest.mark.parametrize("path", ["/health", "/healthz", "/readyz", "/docs"])
def test_plain_routes(server, path):
    assert server.client.get(path).status_code == 200


def test_models(server):
    listed = server.client.get("/models").json()
    assert [(each["source"], each["target"]) for each in listed] == [("en", "zh"), ("zh", "en")]
    assert {"best", "fast", *listed[0]["systems"]} <= set(listed[0]["strategies"])


@pytest.mark.parametrize(
    ("path", "method"),
    [
        ("/translate", "post"),
        ("/detect", "post"),
        ("/v2/translate", "post"),
        ("/glossaries/{name}", "put"),
    ],
)
def test_the_documented_examples_and_their_replies_fit_the_schema(server, path, method):
    validate = require_module("jsonschema").validate
    document = server.client.get("/openapi.json").json()
    route, components = document["paths"][path][method], {"components": document["components"]}
    assert "422" not in route["responses"]
    request = route["requestBody"]["content"]["application/json"]
    schema = route["responses"]["200"]["content"]["application/json"]["schema"]
    for example in request["examples"].values():
        validate(example["value"], request["schema"] | components)
        reply = server.client.request(method, path.format(name="example"), json=example["value"])
        validate(reply.raise_for_status().json(), schema | components)


def test_the_printed_request_works(server):
    *_, url, _, _, _, body = shlex.split(server.printed.splitlines()[-1])
    assert url.startswith("http://127.0.0.1:")
    assert server.client.post(url, content=body).json()["translatedText"]
