import pytest

from motet.training.gold_links import GoldPair, parse_gold_links, retokenised
from motet_shared.errors import InputError


def test_sure_links_are_read_and_follow_their_words_into_tokens():
    [pair] = parse_gold_links(["", "ab c\tx yz\t0-1 1-0 1?1\ta note"], "gold.tsv")
    assert pair == GoldPair(("ab", "c"), ("x", "yz"), ((0, 1), (1, 0)))
    assert retokenised(pair, list, str.split).links == ((0, 1), (1, 1), (2, 0))


def test_a_spreadsheets_title_header_and_quotes_are_not_words():
    lines = ["My links\t\t", "source\ttarget\tlinks", '走\t""" go """\t0-1']
    assert parse_gold_links(lines, "gold.tsv") == [(("走",), ('"', "go", '"'), ((0, 1),))]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("a b\tx y", "line 1: each line needs"),
        ("a b\tx y\t0:0", "line 1: each line needs"),
        ("a b\tx y\t1-1 2-2", "past the last word at line 1"),
        ("a b\tx y\t", "holds no link"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(line, cause):
    with pytest.raises(InputError, match=cause):
        parse_gold_links([line], "gold.tsv")
