"""/translate_file and /v2/document, as their clients call them."""

import io
import json

import pytest

from tests.gateway.api.test_clients import deepl_client
from tests.requirements import require_module

FILM = "1\n00:00:01,000 --> 00:00:02,000\n{}\n"
ZH_EN = {"source": "zh", "target": "en"}


@pytest.fixture(autouse=True)
def _without_proxy(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")


def upload(server, name, content, **fields):
    return server.client.post(
        "/translate_file", data=ZH_EN | fields, files={"file": (name, content)}
    )


def test_a_file_is_translated_and_downloaded(server):
    content = FILM.format("<i>我喜欢茶。</i>").encode("gbk")
    reply = upload(server, "../电影 1.srt", content, encoding="gbk", glossary='{"茶": "Oolong"}')
    url = reply.json()["translatedFileUrl"]
    assert url.endswith(".%E7%94%B5%E5%BD%B1%201_en.srt")
    for _ in range(2):
        download = server.client.get(url)
        assert download.text == FILM.format("<i>I like Oolong.</i>")
    assert download.headers["content-disposition"].startswith("attachment;")
    assert download.headers["content-type"] == "application/octet-stream"
    assert server.client.get("/download_file/0.film_en.srt").status_code == 404


def test_a_file_can_use_a_memory(server):
    pairs = ZH_EN | {"pairs": [["谢谢。", "Much obliged."]]}
    server.client.post("/memories/for-files/pairs", json=pairs).raise_for_status()
    url = upload(server, "a.md", "# 谢谢。", memory="for-files").json()["translatedFileUrl"]
    assert server.client.get(url).text == "# Much obliged."
    server.client.delete("/memories/for-files").raise_for_status()


def test_auto_detects_the_file_and_keeps_what_is_not_served(server):
    kept = {"b": "Français", "c": "これは日本語の文章です。", "d": "Je ne sais pas où il est."}
    strings = {"a": "我喜欢茶。", "e": "汤姆明天去北京。" * 4} | kept
    reply = upload(server, "a.json", json.dumps(strings), source="auto").json()
    translated = server.client.get(reply["translatedFileUrl"]).json()
    assert translated.items() >= (kept | {"a": "I like tea."}).items()
    assert [each["source"] for each in reply["warnings"]] == [*kept.values()]
    assert "warnings" not in upload(server, "a.txt", "我喜欢茶。", source="auto").json()

    files = {"file": ("a.json", json.dumps(strings))}
    handle = server.client.post("/v2/document", data={"target_lang": "EN"}, files=files).json()
    while True:
        status = server.client.post(f"/v2/document/{handle['document_id']}", json=handle).json()
        if status["status"] != "translating":
            break
    assert status["warnings"] == reply["warnings"]


def test_auto_refuses_a_file_that_is_mostly_in_a_language_that_is_not_served(server):
    menu = ["Fichier", "Ouvrir", "Enregistrer sous", "Fermer la fenêtre", "Quitter", "Help"]
    reply = upload(server, "a.json", json.dumps(menu), source="auto")
    assert "a.json seems to be in French" in reply.json()["error"]


def test_apps_are_told_the_formats(server):
    settings = server.client.get("/frontend/settings").json()
    assert settings["filesTranslation"]
    assert {".txt", ".srt", ".docx"} <= {*settings["supportedFilesFormat"]}


@pytest.mark.parametrize(
    ("name", "content", "fields", "cause"),
    [
        ("a.pdf", b"%PDF", {}, "does not know the format .pdf"),
        ("a.json", b"{", {}, "a.json is not valid JSON"),
        ("a.txt", b"", {"target": "de"}, "no model for zh-de"),
        ("a.txt", "茶".encode(), {"strategy": "none"}, "none"),
        ("a.txt", b"a", {"target": ""}, "target"),
        ("a.txt", b"a" * 1_000_001, {}, "over 1,000,000 characters"),
        ("a.txt", b" " * (6 << 20), {}, "over 5 MiB"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_bad_upload_is_refused(server, name, content, fields, cause):
    reply = upload(server, name, content, **fields)
    assert reply.status_code == 400
    assert cause in reply.json()["error"]


def test_a_request_without_a_file_is_refused(server):
    for body in {"data": ZH_EN}, {"json": ZH_EN}, {"files": {"other": ("a.txt", b"a")}}:
        assert "there is no file" in server.client.post("/translate_file", **body).json()["error"]


def test_a_link_is_closed_to_another_key(locked_server, api_keys):
    assert upload(locked_server, "a.txt", "谢谢。").status_code == 403
    url = upload(locked_server, "a.txt", "谢谢。", api_key=api_keys[0]).json()["translatedFileUrl"]
    keys = [{}, *({"api_key": key} for key in api_keys)]
    assert [locked_server.client.get(url, params=key).status_code for key in keys] == [
        200,
        200,
        404,
    ]


def test_deepl_translates_a_word_document_with_a_glossary(server, tmp_path):
    docx, client = require_module("docx"), deepl_client(server, "a writer")
    document = docx.Document()
    document.add_paragraph("我喜欢").add_run("茶").bold = True
    document.paragraphs[0].add_run("。")
    document.save(tmp_path / "in.docx")
    glossary = client.create_glossary("drinks", "ZH", "EN", {"茶": "Oolong"})
    options = {"source_lang": "ZH", "target_lang": "EN-US", "glossary": glossary}
    status = client.translate_document_from_filepath(
        tmp_path / "in.docx", tmp_path / "out.docx", **options
    )
    [paragraph] = docx.Document(tmp_path / "out.docx").paragraphs
    assert [(run.text, run.bold) for run in paragraph.runs] == [
        ("I like ", None),
        ("Oolong", True),
        (".", None),
    ]
    assert client.get_usage().character.count == status.billed_characters == 5


def test_a_deepl_document_is_its_senders_and_is_downloaded_once(locked_server, api_keys):
    deepl = require_module("deepl")
    client, other = (deepl_client(locked_server, key) for key in api_keys)
    handle = client.translate_document_upload("谢谢。\n", target_lang="EN-GB", filename="a.txt")
    assert client.translate_document_wait_until_done(handle).done
    for asker, asked in (other, handle), (client, deepl.DocumentHandle(handle.document_id, "0")):
        for call in asker.translate_document_get_status, asker.translate_document_download:
            with pytest.raises(deepl.DeepLException, match="Not found"):
                call(asked)
    client.translate_document_download(handle, output := io.BytesIO())
    assert output.getvalue() == b"Thank you.\n"
    with pytest.raises(deepl.DeepLException, match="was downloaded"):
        client.translate_document_get_status(handle)


def test_deepl_shows_why_a_document_is_refused(server):
    options = {"target_lang": "EN-GB", "filename": "a.md", "output_format": "pdf"}
    with pytest.raises(require_module("deepl").DeepLException, match="keeps a file's format"):
        deepl_client(server).translate_document_upload("谢谢。", **options)
