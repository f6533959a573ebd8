"""LibreTranslate's routes for settings and suggestions."""

from motet.admin import with_store
from motet_gateway.experiments.corrections import Correction, read_corrections

SUGGESTION = {"q": "谢谢。", "s": "Many thanks.", "source": "zh-Hans", "target": "en"}


def test_settings_need_no_key_and_say_what_is_on(server, locked_server):
    settings, locked = (
        each.client.get("/frontend/settings").json() for each in (server, locked_server)
    )
    assert settings["language"]["target"] == {"code": "en", "name": "English"}
    assert (settings["charLimit"], settings["language"]["source"]["code"]) == (100_000, "auto")
    assert settings["filesTranslation"]
    assert {".txt", ".docx", ".srt"} < {*settings["supportedFilesFormat"]}
    assert (settings["keyRequired"], settings["suggestions"]) == (False, False)
    assert (locked["keyRequired"], locked["suggestions"]) == (True, True)


def test_a_suggestion_that_would_be_lost_is_refused(server):
    reply = server.client.post("/suggest", data=SUGGESTION)
    assert (reply.status_code, "--keep-corrections" in reply.text) == (403, True)


def test_a_suggestion_is_kept_as_a_correction(locked_server, locked_store, api_keys):
    def suggest(**fields):
        return locked_server.client.post(
            "/suggest", data=SUGGESTION | {"api_key": api_keys[0]} | fields
        )

    assert suggest().json() == {"success": True}
    assert suggest(q="Hello.", s="哈佬。", source="auto", target="yue").json() == {"success": True}
    refused = suggest(api_key="wrong"), suggest(s=" "), suggest(target="de"), suggest(source="en")
    assert [each.status_code for each in refused] == [403, 400, 400, 400]
    kept = with_store(str(locked_store), lambda store: read_corrections(store, "zh-en"))
    assert kept == [Correction("谢谢。", "Many thanks.")]


def test_a_suggestion_goes_into_the_memory_that_it_names(server):
    client, own = server.client, {"memory": "suggested", "api_key": "suggester"}
    assert client.post("/suggest", json=SUGGESTION | own).status_code in (400, 404)
    client.put("/memories/suggested", json={"api_key": "suggester"}).raise_for_status()
    assert client.post("/suggest", json=SUGGESTION | own).json() == {"success": True}
    reply = client.post("/translate", json=SUGGESTION | own).json()
    assert reply["translatedText"] == "Many thanks."
