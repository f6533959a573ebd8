import bz2
import gzip
import json
import lzma
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from motet.corpus import Example, read_corpus
from motet_shared.errors import InputError
from tests.commands import run_motet
from tests.corpus import dialogue_pairs

EXAMPLES = [Example("你好。", ('Hello, "you".',)), Example("茶", ("tea",))]
FILES = {
    "plain.csv": '你好。,"Hello, ""you""."\n茶,tea\n',
    "excel.csv": "\ufeffMy list;;\r\n\r\nid;English;zh-CN\r\n"
    '1;"Hello, ""you"".";你好。\r\n2;tea;茶\r\n',
    "keys.jsonl": "\n".join(
        json.dumps({"id": 1, "translation": {"en": en, "zh": zh}}) for zh, (en,) in EXAMPLES
    ),
    "arrays.jsonl": "\n\n".join(json.dumps([zh, en]) for zh, (en,) in EXAMPLES),
    "all.json": json.dumps([{"zh": zh, "en": en} for zh, (en,) in EXAMPLES], indent=1),
    "memory.tmx": """<tmx><body><tu><tuv xml:lang="EN-US"><seg>Hello,
        <bpt>&lt;b></bpt>"you"<ept>&lt;/b></ept>.</seg></tuv>
        <tuv xml:lang="fr"><seg>Salut</seg></tuv>
        <tuv xml:lang="zh-CN"><seg>你好。</seg></tuv></tu>
        <tu><tuv xml:lang="zh-CN"><seg>茶</seg></tuv>
        <tuv xml:lang="EN-US"><seg>tea</seg></tuv></tu></body></tmx>""",
    "one.xlf": """<xliff xmlns="urn:oasis:names:tc:xliff:document:1.2">
        <file source-language="en" target-language="zh"><body>
        <trans-unit><source>Hello, <g>"you"</g>.</source><target>你好。</target></trans-unit>
        <trans-unit><source>No</source><target state="new">No</target></trans-unit>
        <trans-unit><source>tea</source><target>茶</target></trans-unit></body></file></xliff>""",
    "two.xliff": """<xliff srcLang="zh" trgLang="en"><file><unit>
        <segment><source>你好。</source><target>Hello, "you".</target></segment>
        <segment><source>茶</source><target>tea</target></segment></unit></file></xliff>""",
    "zh.po": 'msgid ""\nmsgstr "Language: zh_CN\\n"\n\n'
    'msgid "Hello, "\n"\\"you\\"."\nmsgstr "你好。"\n\n'
    '#, fuzzy\nmsgid "No"\nmsgstr "是"\n\nmsgid "tea"\nmsgid_plural "teas"\nmsgstr[0] "茶"\n',
}


@pytest.mark.parametrize("name", FILES)
@pytest.mark.parametrize(
    ("suffix", "packer"), [("", None), (".gz", gzip), (".bz2", bz2), (".xz", lzma)]
)
def test_every_format_gives_the_same_examples(tmp_path, name, suffix, packer):
    path, content = tmp_path / (name + suffix), FILES[name].encode()
    path.write_bytes(packer.compress(content) if packer else content)
    assert read_corpus(str(path), "zh-en") == EXAMPLES


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.csv", '茶,tea\n好,"good\n水,water\n', "line 2, is not CSV"),
        ("a.csv", "茶,tea\n好,good\n水,water, please\n", "row 3"),
        ("a.jsonl", '["茶", "tea"]\n{', "line 2, is not JSON"),
        ("a.jsonl", '{"fr": "thé", "en": "tea"}', "it has fr, en"),
        ("a.tmx", "<tmx>", "as XML"),
        ("a.po", "茶\ttea", "as a PO file"),
        ("a.tsv.gz", "茶\ttea", "cannot read"),
    ],
)
def test_broken_files_are_refused(tmp_path, name, content, message):
    (tmp_path / name).write_text(content, "utf-8")
    with pytest.raises(InputError, match=message):
        read_corpus(str(tmp_path / name), "zh-en")


@pytest.mark.parametrize("encoding", ["gb18030", "utf-16"])
def test_another_encoding_has_to_be_named(tmp_path, encoding):
    path = tmp_path / "a.csv"
    path.write_text(FILES["plain.csv"], encoding)
    assert read_corpus(str(path), "zh-en", encoding=encoding) == EXAMPLES
    with pytest.raises(InputError, match="--encoding"):
        read_corpus(str(path), "zh-en")


def test_drift_is_reported_near_where_it_starts(tmp_path):
    chinese, english = map(list, zip(*dialogue_pairs(600), strict=True))
    english.append(english.pop(250))
    path = tmp_path / "a.tsv"
    path.write_text("\n".join(map("\t".join, zip(chinese, english, strict=True))), "utf-8")
    with pytest.raises(InputError, match=r"near row 2[45]\d: .* 1 row\(s\) above"):
        read_corpus(str(path), "zh-en")


def test_tatoeba_is_downloaded_as_a_corpus(tmp_path):
    exports = {
        "cmn/cmn_sentences": "1\tcmn\t你好。\n2\tcmn\t茶\n",
        "eng/eng_sentences": '7\teng\tHello, "you".\n8\teng\ttea\n',
        "cmn/cmn-eng_links": "1\t7\n2\t8\n2\t9\n",
    }
    for name, content in exports.items():
        path = tmp_path / "per_language" / f"{name}.tsv.bz2"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(bz2.compress(content.encode()))
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        command = "corpus", "tatoeba", "--exports", f"http://127.0.0.1:{server.server_port}"
        found = run_motet(*command, "--pair", "zh-en", "--out", tmp_path / "zh.tsv")
        missing = run_motet(*command, "--pair", "fr-en", "--out", tmp_path / "fr.tsv")
        server.shutdown()
    assert "CC BY" in found.stderr
    assert "tatoeba.org" in (tmp_path / "zh.tsv.license").read_text()
    assert read_corpus(str(tmp_path / "zh.tsv"), "zh-en") == EXAMPLES
    assert "cannot download" in missing.stderr
    assert not (tmp_path / "fr.tsv").exists()


def test_json_keys_may_differ_from_line_to_line(tmp_path):
    records = [
        {"source": "wiki", "zh_CN": "茶", "EN": ["tea", "chai"]},
        {"source": "wiki", "zh": "水"},
        {"cmn": "好", "en-GB": "good", "fr": None},
    ]
    (tmp_path / "a.jsonl").write_text("\n".join(map(json.dumps, records)))
    examples = read_corpus(str(tmp_path / "a.jsonl"), "zh-en")
    assert examples == [("茶", ("tea", "chai")), ("好", ("good",))]
