"""Structure survives whatever order a system gives the words."""

import random
import re
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from motet_models.bundle import Draft
from motet_services.normalizer.service import Normalizer
from motet_services.normalizer.stray_marks import with_sound_pairs
from motet_shared.documents import Markup
from tests.normalizing import echo, finish, prepare

HTML, XML = Markup("html"), Markup("xml")


@pytest.fixture(scope="module")
def normalizers(tmp_path_factory):
    made = {}
    for pair in ["es-en", "en-zh", "zh-en"]:
        with Draft.begin(tmp_path_factory.mktemp("models"), pair) as draft:
            made[pair] = Normalizer(draft)
    return made


def read(normalizer, text, **options):
    """What the decoders get, with `|` between sentences."""
    sentences = prepare(normalizer, text, **options).sentences
    return " | ".join(" ".join(one.tokens) for one in sentences)


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("[Uno] Dos tres.", "uno | dos tres ."),
        ("Uno (dos tres) cinco.", "uno cinco . | dos tres"),
        ('Uno "dos [y]" tres.', "uno <name> tres . | dos <name> | y"),
        ('Uno, "Dos. Tres?" Cinco.', "uno , | dos . | tres ? | cinco ."),
        ("Uno(s) b) dos] tres", "uno <code> | dos | tres"),
        ('Un 5" clavo', 'un <number> " clavo'),
        ("Uno [dos](http://a.cn/x_(y) 'Z') ![Tres](a.png)", "uno dos <name> | tres"),
        ("| Uno | `a|b` dos |\n|:-|-:|", "uno | <field> dos"),
        ("Uno\n````sh\n```\ncd\n````\nDos\n```\ncd", "uno | dos"),
        ("Uno\n~~~\nDos", "uno | dos"),
        ("Uno:\n\n    cd x\n\nDos\n\n    Tres y.", "uno : | dos | tres y ."),
        ("---\ntitle: a\n---\n> - [x] Uno[^1] y\n\n[^1]: Dos", "uno y | dos"),
        ("Uno [dos][p]\n\n[p]: /a 'b'\n[Ana]: hola", "uno dos | ana | : hola"),
        ("Uno {n, plural, one {# dos} other {y #}}", "uno <name> | <number> dos | y <number>"),
        ("{g, select, a {Uno {n, number}} other {Dos}}", "uno <field> | dos"),
        ("Uno $a x + b$ y \\(c\\) o E = mc^2", "uno <field> y <field> o <code>"),
        ("$$\nuno dos\n$$\nDe $5 a $6", "de <price> a <price>"),
        ("Uno :tea::+1: dos", "uno <emoji> dos"),
        ("Uno\\ndos\\tY C:\\new", "uno | dos | y <code>"),
        ("Uno <0>dos</0> y 2*3*4", "uno dos y <number> <symbol> <number> <symbol> <number>"),
    ],
)
def test_only_the_words_of_plain_text_are_translated(normalizers, text, sentences):
    normalizer = normalizers["es-en"]
    assert read(normalizer, text) == sentences
    assert echo(normalizer, prepare(normalizer, text)).lower() == text.lower()


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("Hay 10<sup>8</sup> H<sub>2</sub>O", "hay <number> <code>"),
        ("Uno<sup><a href=#>[1]</a></sup> dos.<sup>2</sup> Tres", "uno dos . | tres"),
        ("<b><a>Uno</a><a>Dos</a> · <a>Tres</a></b>", "uno | dos | tres"),
        ("<span>Uno</span><span>Dos</span>", "uno | dos"),
        ("<span>Uno</span> <a>dos</a> <a>tres</a>", "uno dos tres"),
        (
            "Uno <img alt='Dos &amp; y' src=a> <b title=\"Tres\">y</b>",
            "uno <name> y | dos <symbol> y | tres",
        ),
        ('<input type=submit value="Uno"><input value=dos><i translate=no title=y>y</i>', "uno"),
    ],
)
def test_html_is_read_as_it_is_displayed(normalizers, text, sentences):
    normalizer = normalizers["es-en"]
    assert read(normalizer, text, markup=HTML) == sentences
    assert echo(normalizer, prepare(normalizer, text, markup=HTML)) == text


@pytest.mark.parametrize(
    ("pair", "text", "hypotheses", "expected"),
    [
        ("zh-en", "房间（好）的价格", ["price@2 of@1 rooms@0", "good"], "Price of rooms (good)"),
        ("zh-en", "带伞(下雨)。", ["take@0 one@0 now .@1", "rain"], "Take one now (rain)."),
        ("zh-en", "读《书》", ["read <1>", "book )"], 'Read "Book"'),
        ("zh-en", "“好？”她问。", ["ok ?", "she asked ."], '"Ok?" she asked.'),
        ("en-zh", 'Sing "Hi."', ["唱 <1> 。", "嗨 。"], "唱“嗨”。"),
        ("en-zh", "Eat noodles (hot) now", ["吃@0 炸@1 酱@0 面@0 吧@2", "热"], "吃炸酱面(热)吧"),
        ("en-zh", "**Note:** go _now_", ["注@0 ：@1 快@3 走@2"], "**注：**_快_ 走"),
        ("en-zh", "See [this]\n\n[this]: /a", ["看@0 这@1"], "看[这][this]\n\n[this]: /a"),
        ("zh-en", "看a.cn/吧", ["see <1> now"], "See a.cn/ now"),
    ],
)
def test_marks_go_round_their_own_words(normalizers, pair, text, hypotheses, expected):
    assert finish(normalizers[pair], text, *([one] for one in hypotheses)).text == expected


@pytest.mark.parametrize(
    ("markup", "text", "hypotheses", "expected"),
    [
        (
            HTML,
            "爱<ruby>学<rt>xué</rt></ruby><ruby>校<rt>xiào</ruby>",
            ["love@0 school@1"],
            "Love <ruby>school<rt>xué</rt></ruby><ruby><rt>xiào</ruby>",
        ),
        (
            HTML,
            "<img alt='茶' title=水>",
            ["it 's < tea", "a b"],
            "<img alt='It&#x27;s &lt; tea' title=\"A b\">",
        ),
        (HTML, "<b>学</b><i>校</i>好", ["school@0 is@1"], "<b>School</b><i></i> is"),
        (HTML, "茶&#" + "9" * 4400, ["tea <1>"], "Tea \ufffd"),
        (XML, "<a><![CDATA[<p>茶</p>]]></a>", ["tea"], "<a><![CDATA[<p>Tea</p>]]></a>"),
    ],
    ids=["ruby", "attributes", "one word", "long reference", "cdata"],
)
def test_text_inside_markup(normalizers, markup, text, hypotheses, expected):
    lists = ([one] for one in hypotheses)
    assert finish(normalizers["zh-en"], text, *lists, markup=markup).text == expected


@pytest.mark.parametrize(
    ("term", "wording", "expected"),
    [("和服", "the kimono", "The kimono"), ("手机", "iPhone", "iPhone"), ("npm", "npm", "npm")],
)
def test_a_term_that_starts_a_sentence_takes_a_capital(normalizers, term, wording, expected):
    options = {"glossary": ((term, wording),)}
    assert (
        finish(normalizers["zh-en"], f"{term}很好", ["<0> is"], **options).text == f"{expected} is"
    )


@pytest.mark.parametrize(
    ("hypothesis", "links", "expected"),
    [
        ("a ( b c ) d", [0, 1, 2, 3, 4, 5], "a ( b c ) d"),
        ("a ( b d c )", [0, 1, 2, 5, 3, 4], "a ( b c ) d"),
        ("a ) b x c d (", [0, 4, 2, -1, 3, 5, 1], "a ( b x c ) d"),
        ("d c b a", [5, 3, 2, 0], "d ( c b ) a"),
    ],
)
def test_a_parenthesis_in_its_sentence_is_mended(hypothesis, links, expected):
    source = ["a", "(", "b", "c", ")", "d"]
    assert " ".join(with_sound_pairs(source, hypothesis.split(), links, ())[0]) == expected


WORDS = ["uno", "dos tres", "Cinco", "casa grande", "y luego, no", "fin."]


def shuffled(normalizer, generator, text, **options):
    """The last token of a sentence, which is mostly its final mark, stays last."""
    document = prepare(normalizer, text, **options)
    return echo(normalizer, document, lambda at: [*generator.sample(at[:-1], len(at) - 1), at[-1]])


def random_inline(generator, frames):
    def piece():
        if frames and generator.random() < 0.4:
            frame = generator.choice(frames)
            inner = random_inline(generator, [one for one in frames if one[0] != frame[0]][:2])
            return frame.format(inner, generator.getrandbits(20))
        if generator.random() < 0.2:
            atoms = ["`a|*{}`", "<http://a.cn/{}>", "$x^{{{}}} * y$", "(ver uno)", '"dos y"', "\\*"]
            atom = generator.choice(atoms).format(generator.getrandbits(20))
            return f"{generator.choice(WORDS)} {atom} va"
        return generator.choice(WORDS)

    return " ".join(piece() for _ in range(generator.randint(1, 3)))


def random_markdown(generator):
    frames = ["**{} o**", "_{} o_", "[{}](/{})", "~~{} o~~", "*{} o*", "![uno]({1}.png)"]

    def line():
        return random_inline(generator, generator.sample(frames, len(frames)))

    def cell():
        return line().replace("a|", "a\\|")

    blocks = [
        lambda: f"{line()}\n{line()}",
        lambda: f"## {line()}",
        lambda: f"{line()}\n===",
        lambda: f"- {line()}\n  1. {line()}\n- {line()}",
        lambda: f"> {line()}\n> - {line()}",
        lambda: f"| {cell()} | {cell()} |\n|:--|--:|\n| {cell()} | |",
        lambda: f"```py\n{line()}\n\n~~~\n```",
        lambda: f"- {line()}\n\n  ~~~\n  {line()}\n  ~~~",
        lambda: f"{line()}\n\n    x = {line()}",
        lambda: "* * *",
    ]
    return "\n\n".join(generator.choice(blocks)() for _ in range(generator.randint(1, 3)))


def markdown_outline(text):
    """The blocks in order, each with its inline elements and their ancestors in any order."""
    outline = []
    for block in MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(text):
        inline, path = [], []
        for token in block.children or ():
            del path[len(path) + min(token.nesting, 0) :]
            code = token.content if token.type == "code_inline" else ""
            if token.type != "text" and token.nesting >= 0:
                inline.append((*path, token.type, str(token.attrs), code))
            path += [token.type] * (token.nesting > 0)
        outline.append(
            (block.type, block.info, sorted(inline) if block.children else block.content)
        )
    return outline


def test_any_markdown_keeps_its_structure(normalizers):
    generator = random.Random(0)
    for pair in ["es-en", "en-zh"] * 120:
        source = random_markdown(generator)
        output = shuffled(normalizers[pair], generator, source)
        assert markdown_outline(output) == markdown_outline(source), (source, output)
        assert sorted(re.findall(r"\$.*?\$", output)) == sorted(re.findall(r"\$.*?\$", source))


def random_xml(generator, depth=0):
    texts = [*WORDS, " ", "\n", "&lt;", "&amp;", "&#160;", "(", ")", '"', "<!-- uno -->", "<?a b?>"]
    parts = []
    for _ in range(generator.randrange(5)):
        if depth < 4 and generator.random() < 0.45:
            name, inner = generator.choice("abks"), random_xml(generator, depth + 1)
            start = f"<{name} id='{generator.getrandbits(48)}>'"
            parts.append(f"{start}>{inner}</{name}>" if inner else f"{start}/>")
        else:
            parts.append(generator.choice(texts))
    return "".join(parts)


def xml_outline(text):
    """Each element's parent and, if it is ignored, its text."""
    return {
        child.get("id"): (child.tag, parent.get("id"), child.tag == "k" and [*child.itertext()])
        for parent in ElementTree.fromstring(f"<root>{text}</root>").iter()
        for child in parent
    }


def test_any_xml_keeps_its_tree(normalizers):
    generator = random.Random(0)
    for _ in range(400):
        source = random_xml(generator)
        markup = Markup(
            "xml", frozenset("k"), frozenset("s"), outline_detection=generator.random() < 0.7
        )
        output = shuffled(normalizers["es-en"], generator, source, markup=markup)
        assert xml_outline(output) == xml_outline(source), (source, output)


def test_any_brackets_stay_round_their_own_words(normalizers):
    generator = random.Random(0)

    def phrase(marks):
        words = ["".join(generator.choices("klmnop", k=5)) for _ in range(generator.randint(1, 3))]
        for _ in range(generator.randrange(3) if marks else 0):
            pair = generator.choice(marks)
            inner = phrase([other for other in marks if other != pair])
            words.insert(generator.randint(0, len(words)), f"{pair[0]}{inner} ya{pair[1]}")
        return " ".join(words)

    def enclosed(text):
        patterns = (r"\(.*?\)", r"\[.*?\]", '".*?"')
        found = (re.findall(pattern, text.lower()) for pattern in patterns)
        return [sorted(sorted(re.findall("[a-z]+", one)) for one in each) for each in found]

    for _ in range(200):
        source = phrase(["()", "[]", '""'])
        assert enclosed(shuffled(normalizers["es-en"], generator, source)) == enclosed(source)


@pytest.mark.parametrize(
    "text",
    [
        'Uno "dos <img alt="Tres">" y.',
        'Uno (dos <b title="Tres [y] uno">y</b> [uno <img alt="Dos (y)">]) tres.',
    ],
)
def test_insets_nest_in_any_order(normalizers, text):
    normalizer = normalizers["es-en"]
    assert echo(normalizer, prepare(normalizer, text, markup=HTML)).lower() == text.lower()
