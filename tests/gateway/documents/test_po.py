import gettext
import io

import polib
import pytest

from motet_shared.errors import InputError
from tests.documents import translated

CATALOGUE = """\
# A comment
msgid ""
msgstr ""
"Language: {language}\\n"
"Content-Type: text/plain; charset={charset}\\n"
"Plural-Forms: {plurals}\\n"

#: app.c:1
#, c-format
msgctxt "menu"
msgid "open \\"%s\\""
msgstr "{open}"

msgid "done"
msgstr "完成"
msgid "one file"
msgid_plural "%d files"
{files}

#~ msgid "old"
#~ msgstr ""
"""
CHINESE = {"language": "zh_CN", "charset": "UTF-8", "plurals": "nplurals=1; plural=0;"}
EMPTY = {"open": "", "files": 'msgstr[0] ""\nmsgstr[1] ""'}


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize("charset", ["UTF-8", "GBK"])
def test_only_the_missing_translations_are_written(end, charset):
    given = CATALOGUE.format(**CHINESE | EMPTY | {"charset": charset})
    expected = CATALOGUE.format(**CHINESE, open='OPEN \\"%s\\"', files='msgstr[0] "%d FILES"')
    written = translated(given.replace("\n", end).encode(charset), "po")
    assert written.decode() == expected.replace("\n", end)


def test_a_template_becomes_a_catalogue_that_gettext_can_use():
    blanks = {
        "language": "",
        "charset": "CHARSET",
        "plurals": "nplurals=INTEGER; plural=EXPRESSION;",
    }
    written = polib.pofile(translated(CATALOGUE.format(**blanks, **EMPTY), "po", target="zh-tw"))
    assert written.metadata["Language"] == "zh_TW"
    messages = gettext.GNUTranslations(io.BytesIO(written.to_binary()))
    assert messages.ngettext("one file", "%d files", 3) == "%d FILES"


def test_a_catalogue_in_the_source_language_has_its_msgstrs_translated():
    given = 'msgid ""\nmsgstr "Language: en\\n"\n\nmsgid "app.title"\nmsgstr "a\\nb\u2028c"\n'
    expected = (
        'msgid ""\nmsgstr "Language: zh\\n"\n\nmsgid "app.title"\nmsgstr ""\n"A\\n"\n"B\u2028C"\n'
    )
    assert translated(given, "po") == expected


def test_a_catalogue_of_another_language_is_refused():
    with pytest.raises(InputError, match="holds translations into fr"):
        translated(CATALOGUE.format(**CHINESE | EMPTY | {"language": "fr"}), "po")


def test_a_path_is_not_opened(tmp_path):
    (tmp_path / "other.po").write_text('msgid "secret"\nmsgstr ""\n')
    with pytest.raises(InputError, match=r"line 1"):
        translated(str(tmp_path / "other.po"), "po")
