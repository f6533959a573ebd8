import pytest

from motet_shared.languages import language
from motet_shared.text.sentences import first_words, split_clauses, split_sentences


def text_of(tokens, piece):
    return "".join(space + token for space, token in tokens[piece.start : piece.stop]).strip()


@pytest.mark.parametrize(
    ("code", "marked"),
    [
        ("en", "Mr. Li paid 3.50 in the U.S. today.| Really?!| yes.| ok"),
        ("en", "We left at 5 p.m.| Then it rained... and rained...| So what?"),
        ("en", 'He said "Go. Now."| "Why?" she asked.'),
        ("en", "It is late (too late. Sorry).| Go."),
        ("en", "No mark|\nnext line|\tnext cell"),
        ("en", 'An open " quote|\nends with its line.| Yes.'),
        ("zh", "下雨了！|你有伞吗？|我没有。"),
        ("zh", "他说：“好。走吧。”|“为什么？”她问。"),
        ("ar", "كيف حالك؟| نحن بخير."),
    ],
)
def test_sentences(code, marked):
    tokens = language(code).source_tokens(marked.replace("|", ""))
    sentences = [text_of(tokens, sentence) for sentence in split_sentences(tokens)]
    assert sentences == [sentence.strip() for sentence in marked.split("|")]


def test_a_quote_that_never_closes_holds_only_a_few_sentences():
    tokens = language("en").source_tokens('A 5" nail. ' + "It is here. " * 50)
    assert len(split_sentences(tokens)) > 35


def test_long_sentences_are_cut_at_the_strongest_mark():
    tokens = language("en").source_tokens("a b c; d e, f g h i j k l m n o p q")
    pieces = [text_of(tokens, piece) for piece in split_clauses(tokens, range(len(tokens)), 8)]
    assert pieces == ["a b c;", "d e,", "f g h i j k l m", "n o p q"]


def test_first_words():
    words = ['"', "why", "?", '"', "he", "asked", ".", "(", "go", "!", "now"]
    assert [words[at] for at in first_words(words)] == ["why", "go", "now"]
    assert [words[at] for at in first_words(words, continues=True)] == ["go", "now"]
