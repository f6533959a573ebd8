import re

import msgspec
import pytest

from motet_models.arrays.vocabulary import RESERVED
from motet_models.bundle import Draft
from motet_services.normalizer.segments import CLAUSE_TOKENS
from motet_services.normalizer.service import Normalizer
from motet_services.normalizer.training import prepare_corpus
from motet_shared.documents import Document, Markup
from motet_shared.numerals.finder import QUANTITY_KINDS
from motet_shared.sentence import MAX_SENTENCE_TOKENS
from motet_shared.symbols import is_placeholder, marked_position
from tests.corpus import dialogue_pairs
from tests.normalizing import echo, finish, prepare, random_texts


@pytest.fixture(scope="module")
def normalizers(tmp_path_factory):
    """Only zh-en has a truecaser, as after training. The rest are like imported models."""
    with Draft.begin(tmp_path_factory.mktemp("models"), "zh-en") as draft:
        prepare_corpus(draft, dialogue_pairs(300))
        made = {"zh-en": Normalizer(draft)}
    for pair in ["es-en", "en-zh", "km-th"]:
        with Draft.begin(tmp_path_factory.mktemp("models"), pair) as draft:
            made[pair] = Normalizer(draft)
    return made


def test_spans_become_placeholders_and_come_back_where_the_decoder_put_them(normalizers):
    text = "请看https://example.com/A?x=1&copy=2，费用是€45。"
    (sentence,) = prepare(normalizers["zh-en"], text).sentences
    assert sentence.tokens == ("请", "看", "<link>", "，", "费用", "是", "<price>", "。")
    finished = finish(normalizers["zh-en"], text, ["it is <6> , see <2> ."])
    assert finished.text == "It is €45, see https://example.com/A?x=1&copy=2."


def test_symbols_that_stand_for_no_span_are_not_written(normalizers):
    assert finish(normalizers["zh-en"], "茶", ["<code> tea <unk>"]).text == "Tea"


@pytest.mark.parametrize(
    ("pair", "text", "hypothesis", "expected"),
    [
        ("zh-en", "我想去纽约。", "i want to go to new york .", "I want to go to New York."),
        ("zh-en", "iPhone在IBM。", "<0> is at <2> .", "iPhone is at IBM."),
        ("zh-en", "npm很大", "npm is big", "npm is big"),
        ("zh-en", "咖啡", "the coffee", "Coffee"),
        ("zh-en", "一点", "a little", "A little"),
        ("zh-en", "在三楼。", "it is on the third floor , .", "It is on the third floor."),
        ("zh-en", "A座是银行", "a is a bank", "A is a bank"),
        ("en-zh", "Kurt likes eBay.", "kurt 喜 欢 ebay 。", "Kurt喜欢eBay。"),
        ("en-zh", "See www.a.cn/ now", "看 <1> 吧", "看www.a.cn/ 吧"),
        ("es-en", "Hotel de Quito", "the quito hotel", "The Quito Hotel"),
        ("zh-en", "五元够了。", "<0> is enough .", "Five yuan is enough."),
        ("zh-en", "大概十来分钟。", "about <1> minutes .", "About ten minutes."),
        ("zh-en", "要M号。", "size <1> .", "Size M."),
        ("zh-en", "是 abc<=3 & cd", "if abc <2> <3> <4> cd", "If abc<=3 & cd"),
    ],
)
def test_case_and_spacing(normalizers, pair, text, hypothesis, expected):
    assert finish(normalizers[pair], text, [hypothesis]).text == expected


@pytest.mark.parametrize("text", ["Hotel de paris", "HOTEL DE PARIS"])
def test_a_first_capital_or_shouting_does_not_decide_a_copied_word(tmp_path, text):
    with Draft.begin(tmp_path, "es-en") as draft:
        prepare_corpus(draft, [(english, english) for _, english in dialogue_pairs(300)])
        assert finish(Normalizer(draft), text, ["the hotel in paris"]).text == "The hotel in Paris"


def test_the_spelling_of_a_request_does_not_change_its_tokens(normalizers):
    texts = ['Please don\'t say "no".', "PLEASE DON’T\u00a0SAY “NO”.", 'please don\'t say "no"．']
    for text in texts:
        sentence, quoted = prepare(normalizers["en-zh"], text).sentences
        assert sentence.tokens == ("please", "don", "'t", "say", "<name>", ".")
        assert quoted.tokens == ("no",)


def test_layout_comes_back_as_sent(normalizers):
    text = "\n  茶\r\n\r\n- 茶。茶。\n\t2. 茶\u2028 42 \n"
    finished = finish(normalizers["zh-en"], text, ["tea"], ["tea ."], ["tea ."], ["tea"])
    assert finished.text == "\n  Tea\r\n\r\n- Tea. Tea.\n\t2. Tea\u2028 42 \n"


def test_sentences_are_joined_as_the_target_joins_them(normalizers):
    assert finish(normalizers["en-zh"], "Hi. Go.", ["好 。"], ["走 。"]).text == "好。走。"


@pytest.mark.parametrize("text", ["", "  ", "\r\n", "7\n8\n9", "😀", "12:30 -> 13:00", "{n}"])
def test_text_without_words_needs_no_decoder(normalizers, text):
    for normalizer in normalizers.values():
        assert finish(normalizer, text).text == text


def test_alternatives_differ_in_more_than_marks(normalizers):
    hypotheses = ["tea .", "tea . .", "tea , .", "tea ?", "the tea ."]
    assert finish(normalizers["zh-en"], "茶。", hypotheses, alternatives=3).alternatives == (
        "The tea.",
    )


def test_alternatives_are_distinct_texts(normalizers):
    first = ["tea .", "tea 。", "the tea .", "a tea ."]
    finished = finish(normalizers["zh-en"], "茶。好。", first, ["ok .", "fine ."], alternatives=5)
    assert finished.text == "Tea. Ok."
    assert finished.alternatives == ("The tea. Fine.", "A tea. Ok.")
    assert finish(normalizers["zh-en"], "茶。", first, alternatives=1).alternatives == ("The tea.",)


def test_long_sentences_are_cut_without_a_trace(normalizers):
    text = "One " + "more word, " * 200 + "no mark " * 200 + "end."
    for split, limit in [(True, CLAUSE_TOKENS), (False, MAX_SENTENCE_TOKENS)]:
        document = prepare(normalizers["es-en"], text, split=split)
        assert limit // 2 < max(len(sentence.tokens) for sentence in document.sentences) <= limit
        assert echo(normalizers["es-en"], document) == text


def test_tuning_can_keep_a_text_whole(normalizers):
    assert len(prepare(normalizers["zh-en"], "好。\n走。", split=False).sentences) == 1


def test_training_reads_like_serving_and_hides_only_twins(tmp_path, normalizers):
    pairs = [("我的號碼是TR12。", "My number is TR12."), ("我有MP3", "I have $5"), ("", "\u200b")]
    with Draft.begin(tmp_path, "zh-en") as draft:
        sources, targets = prepare_corpus(draft, pairs)
    assert tuple(sources[0]) == prepare(normalizers["zh-en"], pairs[0][0]).sentences[0].tokens
    assert sources[1:] == [["我", "有", "mp3"], []]
    assert targets == [["my", "number", "is", "<code>", "."], ["i", "have", "$", "5"], []]


@pytest.mark.parametrize("pair", ["zh-en", "en-zh", "km-th"])
def test_any_text_gives_sound_sentences_and_keeps_its_layout_and_spans(normalizers, pair):
    normalizer = normalizers[pair]
    for text in random_texts(500):
        document = prepare(normalizer, text)
        document = msgspec.msgpack.decode(msgspec.msgpack.encode(document), type=Document)
        output = echo(normalizer, document, order=lambda links: list(links)[::-1])
        assert re.findall("[\n\r\t]", output) == re.findall("[\n\r\t]", text)
        keys = {inset.key for inset in document.insets}
        assert not any(key in output for key in keys)
        for sentence in document.sentences:
            assert all(token.split() == [token] for token in sentence.tokens)
            assert not any(marked_position(token) is not None for token in sentence.tokens)
            assert not set(RESERVED) & set(sentence.tokens)
            places = [at for at, token in enumerate(sentence.tokens) if is_placeholder(token)]
            assert places == [span.position for span in sentence.spans]
            spans = [span for span in sentence.spans if span.text not in keys]
            assert all(span.text in output for span in spans)
            kept = [
                one for one in spans if sentence.tokens[one.position][1:-1] not in QUANTITY_KINDS
            ]
            # A run of symbols may have had markup inside it.
            patterns = ("(?:[_~*]|</?s>)*".join(map(re.escape, span.text)) for span in kept)
            assert all(re.search(pattern, text) for pattern in patterns)


def test_a_span_survives_any_surroundings_exactly_once(normalizers):
    texts = random_texts(600)
    for before, after in zip(texts[::2], texts[1::2], strict=True):
        for span in ["https://example.com/Q?a=1&b=2", "Qx77_y", "%7$s", "👩‍🔧"]:
            document = prepare(normalizers["zh-en"], f"{before} {span} {after}")
            assert echo(normalizers["zh-en"], document).count(span) == 1


def test_any_text_can_be_trained_on(tmp_path):
    texts = random_texts(600)
    with Draft.begin(tmp_path, "zh-en") as draft:
        sources, targets = prepare_corpus(draft, zip(texts, texts, strict=True))
    for source, target in zip(sources, targets, strict=True):
        assert [*filter(is_placeholder, source)] == [*filter(is_placeholder, target)]
        assert all(token.split() == [token] and token not in RESERVED for token in source + target)


def test_numbers_are_twins_by_value_even_in_words(tmp_path):
    pairs = [
        ("6月3日有2万人，1个房间", "On June 3rd: 20,000 people, one room"),
        ("打8折", "20% off"),
    ]
    with Draft.begin(tmp_path, "zh-en") as draft:
        sources, targets = prepare_corpus(draft, pairs)
    for side in sources, targets:
        assert [*filter(is_placeholder, side[0])] == ["<date>", "<number>", "<one>"]
        assert not any(map(is_placeholder, side[1]))


@pytest.mark.parametrize(
    ("pair", "text", "hypothesis", "expected"),
    [
        ("zh-en", "6月3日下午3点见。", "see you <0> <1> .", "See you June 3 3 p.m."),
        ("zh-en", "4星酒店", "a <0> -star hotel", "A 4-star hotel"),
        ("en-zh", "It costs $2 million.", "要 <2> 。", "要200万美元。"),
        ("zh-en", "我喜欢**红色**车", "i@0 like@1 red@2 cars@3", "I like **red** cars"),
        ("en-zh", "2 * 3 * x", "<0> <1> <2> <3> x", "2 * 3 * x"),
    ],
)
def test_spacing_of_numbers_and_emphasis(normalizers, pair, text, hypothesis, expected):
    assert finish(normalizers[pair], text, [hypothesis]).text == expected


def test_a_time_keeps_the_full_stop_that_ends_its_sentence(normalizers):
    assert len(prepare(normalizers["en-zh"], "Come at 3 p.m. Then go.").sentences) == 2
    assert len(prepare(normalizers["en-zh"], "Come at 3 p.m. Monday, then.").sentences) == 1


def test_acronyms_are_not_ordinary_words(normalizers):
    def tokens(text):
        return " ".join(prepare(normalizers["en-zh"], text).sentences[0].tokens)

    assert tokens("Tell us about IT in the US") == "tell us about <name> in the u.s."
    assert tokens("TELL US ABOUT IT IN THE US") == "tell us about it in the u.s."
    assert len(prepare(normalizers["en-zh"], "I love the US. It is big.").sentences) == 2


def test_traditional_output_leaves_protected_text_alone(normalizers):
    text, hypothesis = "hair `头发` 2 billion", "头 发 <1> <2> 发 现"
    finished = finish(normalizers["en-zh"], text, [hypothesis], script="Hant")
    assert finished.text == "頭髮`头发` 20億發現"


def test_a_glossary_is_looked_up_once_however_many_paragraphs_there_are(normalizers):
    class Counted(tuple):
        hashes = 0

        def __hash__(self):
            self.hashes += 1
            return super().__hash__()

    glossary, text = Counted([("tea", "茶")]), "<p>Hot tea.</p>" * 5
    document = prepare(normalizers["en-zh"], text, glossary=glossary, markup=Markup("html"))
    assert [each.spans[0].text for each in document.sentences] == ["茶"] * 5
    assert glossary.hashes == 1


@pytest.mark.parametrize("word", ["Ab" * 500, "q" + "\u0301" * 500])
def test_a_word_of_no_language_s_length_is_copied_and_reaches_no_decoder(normalizers, word):
    document = prepare(normalizers["es-en"], f"Hola {word} amigo.")
    assert document.sentences[0].tokens == ("hola", "<code>", "amigo", ".")
    assert echo(normalizers["es-en"], document) == f"Hola {word} amigo."
