import io
import zipfile

import pytest

from motet_gateway.documents import docx as reader
from motet_shared.errors import InputError
from tests.documents import translated
from tests.requirements import require_module

W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


@pytest.fixture
def docx():
    return require_module("docx")


def saved(document):
    document.save(file := io.BytesIO())
    return file.getvalue()


def run(content, properties=""):
    content = content if content.startswith("<") else f"<w:t xml:space='preserve'>{content}</w:t>"
    return f"<w:r><w:rPr>{properties}</w:rPr>{content}</w:r>"


def field(instruction, result):
    begin, separate, end = (
        run(f"<w:fldChar w:fldCharType='{kind}'/>") for kind in ("begin", "separate", "end")
    )
    return begin + run(f"<w:instrText>{instruction}</w:instrText>") + separate + run(result) + end


def with_paragraph(docx, *children):
    document = docx.Document()
    document.element.body.insert(0, docx.oxml.parse_xml(f"<w:p {W}>{''.join(children)}</w:p>"))
    return saved(document)


def test_text_changes_everywhere_and_keeps_its_formatting(docx):
    document = docx.Document()
    document.add_heading("a title")
    paragraph = document.add_paragraph("some ")
    paragraph.add_run("bold").bold = True
    paragraph.add_run(" words\tand more")
    document.add_table(1, 1).cell(0, 0).text = "a cell"
    document.sections[0].header.paragraphs[0].text = "a header"
    document.add_comment(paragraph.runs[1], "a comment")
    given = saved(document)
    written = translated(given, "docx")

    result = docx.Document(io.BytesIO(written))
    title, paragraph = result.paragraphs
    assert (title.text, title.style.name) == ("A TITLE", "Heading 1")
    assert paragraph.text == "SOME BOLD WORDS\tAND MORE"
    assert [each.text for each in paragraph.runs if each.bold] == ["BOLD"]
    assert result.tables[0].cell(0, 0).text == "A CELL"
    assert result.sections[0].header.paragraphs[0].text == "A HEADER"
    assert [each.text for each in result.comments] == ["A COMMENT"]
    before, after = (zipfile.ZipFile(io.BytesIO(each)) for each in (given, written))
    assert before.namelist() == after.namelist()
    changed = {name for name in before.namelist() if before.read(name) != after.read(name)}
    assert changed == {"word/document.xml", "word/header1.xml", "word/comments.xml"}


@pytest.mark.parametrize(
    ("children", "texts"),
    [
        (
            [run("st"), "<w:proofErr/><w:bookmarkStart/>", run("ation", "<w:rFonts w:hint='x'/>")],
            ["station"],
        ),
        (
            [run("see "), f"<w:hyperlink>{run('this')}</w:hyperlink>"],
            ["see <span id=1>this</span>"],
        ),
        ([run("see "), field("HYPERLINK x", "this")], ["see <span id=1>this</span>"]),
        ([run("page "), field("PAGE", "ii")], ["page <img id=1>"]),
        ([run("tea."), run("<w:footnoteReference w:id='2'/>")], ["tea."]),
        (
            [
                run("out"),
                run(f"<w:pict><w:txbxContent><w:p>{run('in')}</w:p></w:txbxContent></w:pict>"),
            ],
            ["out", "in"],
        ),
    ],
)
def test_a_paragraph_is_one_text_and_loses_nothing(docx, children, texts):
    given, seen = with_paragraph(docx, *children), []
    written = translated(given, "docx", seen=seen)
    assert seen == texts
    before, after = (docx.Document(io.BytesIO(each)).element for each in (given, written))
    kept = "//w:*[not(contains(' r rPr rFonts t proofErr ', concat(' ', local-name(), ' ')))]"
    assert [each.tag for each in after.xpath(kept)] == [each.tag for each in before.xpath(kept)]
    said = "".join(before.xpath("//w:t/text()")).upper().replace("II", "ii")
    assert "".join(after.xpath("//w:t/text()")) == said


@pytest.mark.parametrize("limit", ["MAX_UNPACKED_BYTES", "MAX_XML_BYTES", "MAX_ENTRIES"])
def test_what_an_archive_unpacks_to_is_bounded(docx, monkeypatch, limit):
    monkeypatch.setattr(reader, limit, 10)
    with pytest.raises(InputError, match="split"):
        translated(saved(docx.Document()), "docx")


def test_formatting_that_would_multiply_is_refused(docx):
    many = run("<w:t>a</w:t><w:tab/>" * 5000, f"<w:rStyle w:val='{'x' * 100_000}'/>")
    with pytest.raises(InputError, match="too much formatting"):
        translated(with_paragraph(docx, many), "docx")


def test_other_files_are_refused(docx):
    with zipfile.ZipFile(other := io.BytesIO(), "w") as archive:
        archive.writestr("[Content_Types].xml", "<Types/>")
    whole = saved(docx.Document())
    for content in b"", other.getvalue(), whole[:100] + bytes(100) + whole[200:]:
        with pytest.raises(InputError, match="is not a DOCX file"):
            translated(content, "docx")
