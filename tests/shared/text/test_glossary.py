import random
import tracemalloc

import pytest

from motet_shared.languages import language
from motet_shared.text.glossary import Glossary


def applied(code, entries, text):
    glossary = Glossary(entries.items(), language(code), language("de"))
    for span in reversed([*glossary(text)]):
        text = f"{text[: span.start]}[{span.text}]{text[span.end :]}"
    return text


@pytest.mark.parametrize(
    ("code", "entries", "text", "expected"),
    [
        ("en", {"new york": "A", "new": "B"}, "NEW\u00a0 York is new.", "[A] is [B]."),
        ("en", {"new york": "A", "new": "B"}, "new yorker, new\nyork", "[B] yorker, [B]\nyork"),
        ("en", {"cat": "A"}, "cats concat cat's", "cats concat [A]'s"),
        ("en", {"it's": "A", "C++": "B", "Node.js": "C"}, "It’s c++, node.js", "[A] [B], [C]"),
        ("en", {"user": "A", "3": "B"}, "user_id a.com/user 3.5", "user_id a.com/user 3.5"),
        ("en", {"US": "A"}, "us in the US", "us in the [A]"),
        ("en", {"tea": "A", "TEA": "B", " ": "C", "in": " "}, "tea in", "[B] in"),
        ("zh", {"和服": "A"}, "产品和服务，和服装，穿和服", "产品和服务，和服装，穿[A]"),
        ("zh", {"大学": "A", "茶": "B"}, "大学生在大学喝茶", "大学生在[A]喝[B]"),
        ("zh", {"故宫": "A", "臺灣": "B", "ibm": "C"}, "故宮和台湾的ＩＢＭ", "[A]和[B]的[C]"),
    ],
)
def test_terms_are_matched(code, entries, text, expected):
    assert applied(code, entries, text) == expected


def test_a_term_carries_the_tokens_that_place_it():
    (span,) = Glossary([("故宫", "the Palace")], language("zh"), language("en"))("去故宫")
    assert span.target == ("the", "palace")


def test_the_longest_term_is_found_among_many_that_share_their_starts():
    generator = random.Random(0)
    for _ in range(100):
        terms = {" ".join(generator.choices("ab", k=generator.randint(1, 4))) for _ in range(8)}
        words, expected = generator.choices("ab", k=12), []
        text = " ".join(words)
        while words:
            starts = (" ".join(words[:count]) for count in range(min(len(words), 4), 0, -1))
            term = next(filter(terms.__contains__, starts), None)
            expected.append(f"[{term.upper()}]" if term else words[0])
            del words[: len((term or "a").split())]
        assert applied("en", {term: term.upper() for term in terms}, text) == " ".join(expected)


def test_a_glossary_takes_little_more_memory_than_its_text():
    entries = [(f"{number} {'x' * 100}", "y") for number in range(1000)]
    Glossary(entries[:10], language("en"), language("de"))
    tracemalloc.start()
    glossary = Glossary(entries, language("en"), language("de"))
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert held < 500_000
    assert [span.text for span in glossary(entries[-1][0])] == ["y"]
