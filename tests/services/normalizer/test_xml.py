import pytest

from motet_models.bundle import Draft
from motet_services.normalizer.service import Normalizer
from motet_shared.documents import Markup
from tests.normalizing import echo, prepare


@pytest.fixture(scope="module")
def normalizer(tmp_path_factory):
    with Draft.begin(tmp_path_factory.mktemp("models"), "es-en") as draft:
        return Normalizer(draft)


def xml(**options):
    lists = {key: frozenset(value.split()) for key, value in options.items() if "tags" in key}
    return Markup("xml", **options | lists)


@pytest.mark.parametrize(
    ("text", "options", "sentences"),
    [
        ("<item><name>Uno dos</name><desc>Tres</desc></item>", {}, ["uno dos", "tres"]),
        ("Uno <p>dos</p> tres", {}, ["uno dos tres"]),
        ("<p>Uno <b><i>dos</i></b> <x id='>'/></p>", {}, ["uno dos <name>"]),
        ("<p>Uno <l><i>Dos</i><i>Tres</i></l></p>", {}, ["uno", "dos", "tres"]),
        ("<p>Uno </p><p>dos</p>", {"non_splitting_tags": "p"}, ["uno dos"]),
        ("Uno<br/>Dos <s>Tres</s>", {"splitting_tags": "br s"}, ["uno", "dos", "tres"]),
        ("<a>Uno</a> <b>dos</b>", {"outline_detection": False}, ["uno dos"]),
        ("Uno <k>dos <k>y</k></k> tres", {"ignore_tags": "k"}, ["uno <name> tres"]),
        ("<a><k>uno</k><K>Dos</K><b translate='no'>y</b></a>", {"ignore_tags": "k"}, ["dos"]),
        ("<code>Uno\n  Dos</code>", {}, ["uno", "dos"]),
        ("<?xml version='1.0'?><!DOCTYPE a [<!ENTITY b 'c d'>]><a>Y &b;</a>", {}, ["y <name>"]),
        ("<a>&#160;Uno &lt; &#1;&#10;Dos</a>", {}, ["uno <symbol> <name>", "dos"]),
        ("<a>Uno <b>Dos</a>", {}, ["uno", "dos"]),
    ],
)
def test_sentences_follow_the_outline(normalizer, text, options, sentences):
    document = prepare(normalizer, text, markup=xml(**options))
    assert [" ".join(one.tokens) for one in document.sentences] == sentences
    assert echo(normalizer, document).replace(" ", "") == text.replace(" ", "")


def test_lines_can_be_joined(normalizer):
    document = prepare(normalizer, "<a>\n Uno\n dos\n</a>", markup=xml(joins_lines=True))
    assert echo(normalizer, document) == "<a>\n Uno dos\n</a>"
