import pytest

from motet_shared.errors import InputError
from tests.documents import translated

FIRST = """\
<?xml version="1.0" encoding="UTF-8"?>
<xliff xmlns="urn:oasis:names:tc:xliff:document:1.2" version="1.2">
<file source-language="en" target-language="zh-CN"><body>
  <trans-unit id="1">
    {}
  </trans-unit>
  <!-- a comment -->
  <group translate="no"><trans-unit id="2"><source>brand</source></trans-unit></group>
  <trans-unit id="3"><source>done</source><target>完成</target><note>a note</note></trans-unit>
</body></file></xliff>
"""
SECOND = """\
<?xml version="1.0" encoding="UTF-8"?>
<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" version="2.0" srcLang="en"{}>
<file id="f"><unit id="1">{}</unit></file></xliff>
"""
NEW = '<target state="needs-review-translation">{}</target>'


@pytest.mark.parametrize(
    "target",
    [
        "TEA &amp; <g id='1'>MILK <x id='2'/></g>",
        "<bpt id='1'>&lt;b></bpt>TEA<ept id='1'>&lt;/b></ept> <ph id='2'>code</ph> MILK",
        "TEA <mrk mtype='protected'>oolong</mrk>\nMILK",
    ],
)
def test_a_target_is_added_with_the_inline_codes(target):
    target = target.replace("'", '"').replace("b>", "b&gt;")
    source = f"<source>{target.lower()}</source>"
    expected = FIRST.format(f"{source}\n    {NEW.format(target)}")
    assert translated(FIRST.format(source), "xliff") == expected


@pytest.mark.parametrize(
    "old", ["<target/>", '<target state="new">x</target>', "<target>tea</target>"]
)
def test_a_target_that_is_due_is_replaced(old):
    written = translated(FIRST.format(f"<source>tea</source>{old}"), "xliff")
    assert written == FIRST.format("<source>tea</source>" + NEW.format("TEA"))


def test_the_second_version_has_its_state_on_the_segment():
    source = '<source><sc id="1"/>tea<ec startRef="1"/> and <pc id="2">milk</pc></source>'
    target = '<target><sc id="1"/>TEA<ec startRef="1"/> AND <pc id="2">MILK</pc></target>'
    seen = []
    written = translated(SECOND.format("", f"<segment>{source}</segment>"), "xliff", seen=seen)
    segment = f'<segment state="translated">{source}{target}</segment>'
    assert written == SECOND.format(' trgLang="zh"', segment)
    assert seen[0].count("<span") == 2


def test_angulars_tags_are_a_pair():
    source, seen = '<source>a <x id="START_LINK_1"/>b<x id="CLOSE_LINK"/></source>', []
    translated(FIRST.format(source), "xliff", seen=seen)
    assert seen == ["a <span id=1>b</span>"]


def test_an_icu_message_with_codes_is_plain_text_to_the_pipeline():
    message, seen = '{N, plural, other {<x id="n"/> <g id="b">books</g>}}', []
    given = FIRST.format(f"<source>{message}</source>")
    written = translated(given, "xliff", lambda text: text.replace("books", "书"), seen)
    assert NEW.format(message.replace("books", "书")) in written
    assert seen == ["{N, plural, other {{code_1_} {code_3_}books{code_5_}}}"]


def test_a_declared_encoding_is_read():
    given = FIRST.format("<source>茶</source>")
    assert translated(
        given.replace("UTF-8", "GB2312").encode("gbk"), "xliff"
    ).decode() == translated(given, "xliff")


def test_no_entity_is_read_or_expanded(tmp_path):
    (tmp_path / "other").write_text("private")
    for declaration in (f'SYSTEM "{(tmp_path / "other").as_uri()}"', '"ha"'):
        doctype = f"?><!DOCTYPE xliff [<!ENTITY e {declaration}>]>"
        with pytest.raises(InputError, match="declares entities"):
            translated(FIRST.format("<source>&e;</source>").replace("?>", doctype), "xliff")


@pytest.mark.parametrize(
    ("content", "cause"),
    [("<xliff>", "line 1"), ("<tmx/>", "no <xliff>"), (FIRST.replace("zh-CN", "de"), "into de")],
    ids=["broken", "other", "language"],
)
def test_bad_files_are_refused(content, cause):
    with pytest.raises(InputError, match=cause):
        translated(content, "xliff")
