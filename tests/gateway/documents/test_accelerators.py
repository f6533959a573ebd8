import pytest

from motet_gateway.documents.document import SourceFile
from motet_gateway.documents.formats import read_document
from motet_gateway.documents.messages import Message


@pytest.mark.parametrize(
    ("source", "read", "translation", "expected"),
    [
        ("&Open", "Open", "打开", "打开(&O)"),
        ("E&xit", "Exit", "退出", "退出(&X)"),
        ("&&File", "File", "文件", "文件(&&F)"),
        ("Save _As...", "Save As", "另存为", "另存为(_A)..."),
        ("Pre_view:", "Preview:", "预览：", "预览(_V)："),
        ("Open in _new tab", "Open in new tab", "新页", "新页(_N)"),
        ("<b>_Name</b>", "Name", "名称", "<b>名称(_N)</b>"),
        ("&Open %s", "Open <img id=1>", "打开 <img id=1>", "打开 %s(&O)"),
        ("&Copy\tCtrl+C", "Copy\tCtrl+C", "复制\tCtrl+C", "复制(&C)\tCtrl+C"),
        ("打开(&O)...", "打开", "Open", "&Open..."),
        ("另存为（_A）", "另存为", "Save as", "Save _as"),
        ("退出(&X)", "退出", "Exit", "E&xit"),
        ("退出(&X)", "退出", "Quit", "Quit (&X)"),
        ("打开{name}(&N)", "打开{name}", "Load {name}", "Load {name} (&N)"),
    ],
)
def test_an_accelerator_keeps_its_letter(source, read, translation, expected):
    message = Message(source)
    assert [each.text for each in message.segments] == [read]
    assert message.translated(iter([translation])) == expected


@pytest.mark.parametrize(
    "text",
    [
        *("R&D", "Call AT&T", "Tom & Jerry", "Add salt&pepper", "Tea &amp; cake", "Save && Exit"),
        *("user_name", "Enter file_name", "Sort by _id.", "A _very good_ day", "Hi {user_name}"),
        *("See http://a.cn/?a=1&b", "Set MAX_SIZE", "Open my_file.txt"),
    ],
)
def test_other_ampersands_and_underscores_stay(text):
    assert [each.text for each in Message(text).segments] == [text]


XLIFF = "<xliff><file><trans-unit><source>&amp;Open{}</source></trans-unit></file></xliff>"


@pytest.mark.parametrize(
    ("format", "content", "expected"),
    [
        ("json", '{"a": "&Open"}', '"打开(&O)"'),
        ("po", 'msgid "_Open"\nmsgstr ""\n', 'msgstr "打开(_O)"'),
        ("xliff", XLIFF.format(""), ">打开(&amp;O)<"),
        ("xliff", XLIFF.format('<x id="1"/>'), '>打开<x id="1"/>(&amp;O)<'),
    ],
)
def test_each_format_of_messages_has_them(format, content, expected):
    document = read_document(SourceFile("a", content.encode(), "en", "zh"), format)
    translations = (each.text.replace("Open", "打开") for each in document.segments)
    assert expected in document.write(translations).decode()
