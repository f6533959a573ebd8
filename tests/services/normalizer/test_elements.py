import random
import re
from html.parser import HTMLParser

import pytest

from motet_models.bundle import Draft
from motet_services.normalizer.service import Normalizer
from motet_shared.documents import Markup
from motet_shared.text.conversion import convert_script
from motet_shared.text.markup.html import tokenise_html
from motet_shared.text.markup.lines import line_texts
from motet_shared.text.markup.tokens import TokenKind
from tests.normalizing import echo, finish, prepare

HTML = Markup("html")


@pytest.fixture(scope="module")
def normalizer(tmp_path_factory):
    with Draft.begin(tmp_path_factory.mktemp("models"), "es-en") as draft:
        return Normalizer(draft)


@pytest.mark.parametrize(
    ("text", "hypotheses", "expected"),
    [
        ("un coche <b>rojo</b>.", ["a@0 red@2 car@1 .@3"], "A <b>red</b> car."),
        (
            "<a href='x>y'>coche <i>muy</i> rojo</a> hoy",
            ["today@3 very@1 red@2 car@0"],
            "Today <a href='x>y'><i>very</i> red car</a>",
        ),
        ("<b>H</b>ola tú", ["you@1 hello@0"], "You <b>hello</b>"),
        ("<a>lo</a> veo ya", ["i@1 see now@2"], "I <a>see</a> now"),
        ("a <b>b. C</b> d", ["x@1 y@0 .@2", "z@0 w@1"], "<b>X y. Z</b> w"),
        ("<p>\n uno\n  dos </p><p>tres<br>4</p>", ["x y", "z"], "<p>\n X y </p><p>Z<br>4</p>"),
        (
            "ve <img src=a> <code>a<b>&lt;</b></code>",
            ["<2> see <1>"],
            "<code>a<b>&lt;</b></code> see <img src=a>",
        ),
        ("es <i translate=no>té <i>y</i></i>", ["is <1>"], "Is <i translate=no>té <i>y</i></i>"),
        ("<li translate='no'>uno<li>dos", ["two"], "<li translate='no'>uno<li>Two"),
        (
            "<script>a<b>c</script>sí<!-- no -->",
            ["yes <1>"],
            "<script>a<b>c</script>Yes <!-- no -->",
        ),
        ("caf&eacute; &lt;b&gt; &amp;amp;", ["café <1> <2> &"], "Café &lt;b&gt; &amp;amp; &amp;"),
        ("<b>uno <i>dos</b> tres</i>", ["a", "b", "c"], "<b>A <i>B</b> C</i>"),
    ],
)
def test_tags_follow_their_words(normalizer, text, hypotheses, expected):
    assert finish(normalizer, text, *([one] for one in hypotheses), markup=HTML).text == expected


class Tree(HTMLParser):
    """Each element's parent, by id. Fails on bad nesting."""

    def __init__(self, source):
        super().__init__()
        self.open, self.parents = [("", "")], {}
        self.feed(source)
        assert len(self.open) == 1

    def handle_starttag(self, tag, attributes):
        assert attributes[0] not in self.parents
        self.parents[attributes[0]] = self.open[-1]
        self.open.append((tag, attributes[0]))

    def handle_endtag(self, tag):
        assert self.open.pop()[0] == tag


WORDS = [
    "uno ",
    "Dos",
    " ",
    ". ",
    ".",
    "…",
    "3",
    "5万",
    "好",
    "&lt;i&gt;",
    "\u200b",
    "\n- ",
    "a.com",
]


def random_html(generator, depth=0):
    parts = []
    for _ in range(generator.randrange(6)):
        if depth < 4 and generator.random() < 0.35:
            tag = generator.choice(["b", "i", "a", "span", "span", "code", "div"])
            inner = random_html(generator, depth + 1)
            parts.append(f"<{tag} id={generator.getrandbits(48)}>{inner}</{tag}>")
        else:
            parts.append(generator.choice(WORDS))
    return "".join(parts)


def test_any_document_keeps_its_tree_under_any_word_order(normalizer):
    generator = random.Random(0)
    for _ in range(600):
        source = random_html(generator)
        document = prepare(normalizer, source, markup=HTML)
        output = echo(normalizer, document, lambda links: generator.sample(links, len(links)))
        before, after = Tree(source).parents, Tree(output).parents
        assert before.keys() == after.keys()
        # What has nothing to translate moves as a word, and so may enter or leave an element.
        atoms = "".join(raw for kind, raw, *_ in tokenise_html(source) if kind is TokenKind.ATOM)
        assert all(after[key] == before[key] or key[1] in atoms for key in before)


def test_broken_html_loses_no_tag_and_gains_none(normalizer):
    generator = random.Random(0)
    tokens = [*WORDS, "<b>", "</b>", "<i>", "</i>", "<p>", "</p>", "<br>", "<code>", "< ", "<u/>"]
    for _ in range(400):
        source = "".join(generator.choices(tokens, k=generator.randrange(15)))
        output = echo(normalizer, prepare(normalizer, source, markup=HTML))
        assert sorted(re.findall("<[/a-z]+>", output)) == sorted(re.findall("<[/a-z]+>", source))


def test_the_lines_for_detection_are_what_would_be_translated():
    tokens = tokenise_html("<style>p{}</style><p title=a>你<b>好</b></p><pre>x</pre>")
    assert [*filter(None, line_texts(tokens, HTML))] == ["a", "你好"]


def test_a_change_of_script_keeps_what_a_translation_would():
    source = "<a title=学>学</a><code>学</code> https://a.cn/?q=学"
    assert convert_script(source, "zh-TW", markup=HTML) == source.replace("学>学", "學>學")
    assert convert_script("學習", "zh") == "学习"
