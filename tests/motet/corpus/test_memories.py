"""TMX and XLIFF as tools write them."""

import pytest

from motet.corpus.reader import inspect_corpus
from motet_shared.errors import InputError

TEA = ("我喜欢茶。", ("I like tea.",))


@pytest.fixture
def read(tmp_path):
    def read(content, name="a.tmx", pair="zh-en"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return inspect_corpus(str(tmp_path / name), pair, None, "utf-8")

    return read


def tmx(*units):
    variant = '<tuv xml:lang="{}"><seg>{}</seg></tuv>'.format
    bodies = ("".join(variant(*each) for each in unit.items()) for unit in units)
    return f"<tmx><body>{''.join(f'<tu>{body}</tu>' for body in bodies)}</body></tmx>"


def trans_unit(on_unit="", on_target="", source="I like tea.", target="我喜欢茶。"):
    texts = f"<source>{source}</source><target {on_target}>{target}</target>"
    return f"<trans-unit {on_unit}>{texts}</trans-unit>"


def xliff_1(*bodies, languages=("en", "zh")):
    opening = '<file source-language="{}" target-language="{}">'.format(*languages)
    return f"<xliff>{opening}<body>{''.join(bodies)}</body></file></xliff>"


def test_every_spelling_of_a_language_is_read(read):
    spellings = [("en", "zh-CN"), ("EN-US", "zh_CN"), ("en-GB", "zh-Hans"), ("eng", "zho")]
    units = [{en: "I like tea.", zh: "我喜欢茶。"} for en, zh in spellings]
    units += [
        {"en-US": "I like tea.", "en-GB": "I like tea.", "zh": "我喜欢茶。", "zh-TW": "我愛茶。"}
    ]
    corpus = read(tmx(*units, {"en": "tea", "ja": "茶"}))
    assert corpus.examples == [TEA] * 5
    assert corpus.left_out.samples == {
        "as a further wording of a source": ["unit 5: 我愛茶。"],
        "not in both zh and en": ["unit 6: tea | 茶"],
    }


def test_each_file_of_an_xliff_has_its_own_languages(read):
    files = [
        xliff_1(trans_unit(), languages=("EN-US", "zh_CN")),
        xliff_1(trans_unit(source="我喜欢茶。", target="I like tea."), languages=("zh", "en-GB")),
        xliff_1(trans_unit(target="お茶が好き。"), languages=("en", "ja")),
    ]
    assert read("".join(files).replace("</xliff><xliff>", ""), "a.xlf").examples == [TEA] * 2


def test_a_region_is_not_a_language(read):
    with pytest.raises(InputError, match="it has ca-ES, en"):
        read(tmx({"ca-ES": "Adéu", "en": "Bye"}), pair="es-en")


@pytest.mark.parametrize(
    ("english", "chinese"),
    [
        ("I<ph>&lt;br/></ph>like tea.", "我<ph>&lt;br/></ph>喜欢茶。"),
        ('I like<x ctype="lb"/>tea<x/>.', "我喜欢茶<x/>。"),
        ("I<ept>&lt;/p></ept><bpt>&lt;p></bpt>like tea.", "我\n  喜欢茶。"),
        ("I <ph>&lt;b></ph>l<ph>&lt;/b></ph>ike <hi>t<hi>e</hi></hi>a.", "我喜欢茶。"),
        ("I <bpt>{\\b <sub>note</sub></bpt>l<ept>}</ept>ike<ut>\\line </ut>tea.", "我喜欢茶。"),
        ("I\vlike&#xB;tea.", "我&#11;喜欢茶。"),
    ],
)
def test_codes_part_words_only_where_the_document_did(read, english, chinese):
    assert read(tmx({"en": english, "zh": chinese})).examples == [TEA]


@pytest.mark.parametrize(
    ("declared", "actual"),
    [
        ("GB2312", "gbk"),
        ("GBK", "gbk"),
        ("Big5", "big5"),
        ("UTF-16", "utf-16"),
        ("UTF-16", "utf-16-le"),
        ("UTF-16", "utf-8"),
        ("UTF-8", "utf-8-sig"),
    ],
)
def test_xml_in_any_encoding(read, declared, actual):
    text = f'<?xml version="1.0" encoding="{declared}"?>' + tmx({"en": "Rong", "zh": "鎔"})
    assert read(text.encode(actual)).examples == [("鎔", ("Rong",))]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (tmx({"en": "tea", "zh": "茶"}).encode("gbk"), "declare its encoding"),
        (tmx({"en": "茶", "zh": "tea"}), "Chinese of .* not in Han script"),
        ("<html/>", "neither TMX nor XLIFF"),
        ("", "as XML"),
        (
            xliff_1(trans_unit(on_target='state="new"')),
            "no sentence pairs.* 1 without a translation",
        ),
    ],
)
def test_refusals(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_xliff_1_gives_only_finished_units(read):
    units = [
        trans_unit(),
        trans_unit('approved="yes"', 'state="needs-review-translation"'),
        trans_unit('approved="no"', 'state="translated"'),
        f"""<group translate="no">{trans_unit()}{trans_unit('translate="yes"')}</group>""",
        trans_unit('translate="no"'),
        trans_unit(target="I like tea."),
        trans_unit('approved="no"'),
        trans_unit("", 'state="needs-review-translation"'),
        trans_unit("", 'state-qualifier="fuzzy-match"'),
    ]
    corpus = read(xliff_1(*units), "a.xliff")
    assert corpus.examples == [TEA] * 4
    assert corpus.left_out.reasons() == (
        '3 marked as fuzzy or unfinished, 2 with translate="no", 1 without a translation'
    )


def test_xliff_2_has_the_state_on_the_segment(read):
    def segment(state, target="我喜欢茶。"):
        return f"<segment {state}><source>I like tea.</source><target>{target}</target></segment>"

    finished, initial = segment('state="final"'), segment('state="initial"')
    content = f"""<xliff xmlns="urn:oasis:names:tc:xliff:document:2.0" srcLang="en" trgLang="zh">
        <file><unit>{finished}{initial}{segment("")}{segment("", "I like tea.")}</unit>
        <unit translate="no">{finished}</unit></file></xliff>"""
    assert read(content, "a.xlf").examples == [TEA] * 2


def test_trados_units_are_read_by_the_sentence(read):
    mark = '<mrk mtype="seg" mid="{}">{}</mrk>'.format
    edited = '我<mrk mtype="x-sdl-deleted">不</mrk>喜欢茶。'
    unit = f"""<trans-unit xmlns:sdl="http://sdl.com/FileTypes/SdlXliff/1.0">
        <source>I like tea. Go.</source>
        <seg-source><g>{mark(1, "I like tea.")} {mark(2, "Go.")}</g></seg-source>
        <target><g>{mark(1, edited)}{mark(2, "围棋。")}</g></target><sdl:seg-defs>
        <sdl:seg id="1" conf="ApprovedSignOff"/><sdl:seg id="2" conf="Draft"/></sdl:seg-defs>
        </trans-unit>"""
    assert read(xliff_1(unit), "a.docx.sdlxliff").examples == [TEA]
