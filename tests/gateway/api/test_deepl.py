"""DeepL's glossaries, usage, languages and errors. `test_clients.py` runs its own client."""

from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

import pytest

from motet_gateway.api.deepl_entries import parse_entries
from motet_shared.errors import InputError

DICTIONARY = {"source_lang": "zh", "target_lang": "en", "entries": "茶\tOolong"}


@pytest.fixture
def call(server, request):
    """Calls with a key of the test's own."""
    headers = {"Authorization": f"DeepL-Auth-Key {request.function.__name__}"}
    return lambda method, path, **json: server.client.request(
        method, path, json=json or None, headers=headers
    )


def test_the_calls_of_weblates_engine(call):
    listed = call("GET", "/v3/languages?resource=translate_text").json()
    assert [each["lang"] for each in listed if each["usable_as_source"]] == ["en", "zh"]
    assert {"en-US", "zh", "zh-Hant"} < {
        each["lang"] for each in listed if each["usable_as_target"]
    }
    assert not any("formality" in each["features"] for each in listed)
    assert call("GET", "/v3/languages?resource=write").json() == []
    listed = call("GET", "/v3/languages?resource=glossary").json()
    assert [each["lang"] for each in listed] == ["en", "zh"]

    call("POST", "/v3/glossaries", name="weblate:1:ZH:EN:1f", dictionaries=[DICTIONARY])
    [glossary] = call("GET", "/v3/glossaries").json()["glossaries"]
    assert datetime.fromisoformat(glossary["creation_time"]).tzinfo
    path = f"/v3/glossaries/{glossary['glossary_id']}"
    call("PUT", f"{path}/dictionaries", **DICTIONARY | {"entries": "茶\tPuer\r\n"})
    assert call("PATCH", path, name="weblate:1:ZH:EN:2e").json()["name"] == "weblate:1:ZH:EN:2e"

    request = {"text": ['我喜欢茶。<x id="5"></x>'], "source_lang": "ZH", "target_lang": "EN"}
    request |= {"formality": "default", "tag_handling": "xml", "ignore_tags": ["x"]}
    reply = call("POST", "/v2/translate", **request, glossary_id=glossary["glossary_id"]).json()
    [translation] = reply["translations"]
    assert "Puer" in translation["text"]
    assert translation["text"].endswith('<x id="5"></x>')
    assert [call("DELETE", path).status_code for _ in range(2)] == [204, 404]


def test_entries_added_at_once_are_all_kept(call):
    created = call("POST", "/v3/glossaries", name="a", dictionaries=[DICTIONARY]).json()
    path = f"/v3/glossaries/{created['glossary_id']}"
    added = [DICTIONARY | {"entries": f"{number}号\tNo. {number}"} for number in range(8)]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda each: call("PATCH", path, dictionaries=[each]), added))
    [found] = call("GET", f"{path}/entries?source_lang=ZH&target_lang=en").json()["dictionaries"]
    assert len(found["entries"].splitlines()) == 9


def test_a_glossary_serves_only_its_key_and_its_pair(server, call):
    glossary_id = call("POST", "/v2/glossaries", name="a", **DICTIONARY).json()["glossary_id"]
    assert server.client.get(f"/v2/glossaries/{glossary_id}/entries").status_code == 404
    request = {"text": "tea", "target_lang": "ZH", "glossary_id": glossary_id}
    assert "no glossary" in server.client.post("/v2/translate", json=request).text
    assert "source_lang" in call("POST", "/v2/translate", **request).text
    assert "for en-zh" in call("POST", "/v2/translate", **request, source_lang="EN").text
    unserved = DICTIONARY | {"target_lang": "de"}
    assert "no model" in call("POST", "/v2/glossaries", name="a", **unserved).text


@pytest.mark.parametrize(
    ("method", "path", "has_key", "status"),
    [
        ("POST", "/v2/translate", False, 403),
        ("POST", "/v2/translate", True, 400),
        ("GET", "/v2/languages?type=other", True, 400),
        ("GET", "/v3/glossaries/absent", True, 404),
        ("GET", "/v3/glossaries/absent/entries", True, 400),
        ("POST", "/v2/write/rephrase", True, 404),
        ("PUT", "/v2/usage", True, 405),
    ],
)
def test_every_error_has_a_message(locked_server, api_keys, method, path, has_key, status):
    headers = {"Authorization": f"DeepL-Auth-Key {api_keys[0]}"} if has_key else {}
    reply = locked_server.client.request(method, path, headers=headers)
    assert (reply.status_code, reply.json()["message"]) == (status, reply.json()["error"])


@pytest.mark.parametrize(
    ("text", "format"),
    [
        ('\ufeff茶 \t"tea", hot\t\r\n\r\n水\twater\r\n水\twater', "tsv"),
        ('茶,"""tea"", hot"\n水,water,ZH,en\n水,Wasser,zh,de\n', "csv"),
    ],
)
def test_entries(text, format):
    assert parse_entries(text, format, "zh-en") == {"茶": '"tea", hot', "水": "water"}


@pytest.mark.parametrize(
    ("text", "format", "cause"),
    [
        ("茶\ttea\n水 water", "tsv", "line 2 .* a tab"),
        ("茶\ttea\n茶\tchai", "tsv", "line 2 .* again"),
        ("\ttea", "tsv", "line 1"),
        ('茶,"tea', "csv", "not CSV"),
        pytest.param("茶\t" + "a" * 1025, "tsv", "1,024", id="long"),
        ("\n", "tsv", "no entry"),
    ],
)
def test_bad_entries_are_refused(text, format, cause):
    with pytest.raises(InputError, match=cause):
        parse_entries(text, format, "zh-en")
