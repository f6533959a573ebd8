from motet_models.arrays.vocabulary import Vocabulary
from motet_models.speech.arcs import ArcTokenizer
from motet_shared.languages import language
from motet_shared.lattice_formats import read_lattice


def paths(code, known, network):
    """For each string of tokens, the recogniser's words that it stands for."""
    lattice = read_lattice(network)
    arcs = ArcTokenizer(language(code), Vocabulary(known)).arcs(lattice)

    def onward(node):
        if node == max(arc.end for arc in arcs):
            yield (), ()
        for arc in (arc for arc in arcs if arc.start == node):
            for tokens, words in onward(arc.end):
                yield (arc.token, *tokens), (*(lattice.words[at] for at in arc.origins), *words)

    return {" ".join(tokens): " ".join(words) for tokens, words in onward(0)}


def test_words_become_the_tokens_that_a_model_knows():
    assert paths("en", [], [{"New York": 0.5, "<unk>": 0.5}, {"25": 1}]) == {
        "new york <number>": "New York 25",
        "<unk> <number>": "<unk> 25",
    }


def test_chinese_is_cut_into_every_known_word_along_each_path():
    assert paths("zh", ["咖啡", "喝咖啡"], [{"喝咖": 1}, {"啡": 0.5, "非": 0.5}]) == {
        "喝 咖 啡": "喝咖 啡",
        "喝 咖啡": "喝咖 啡",
        "喝咖啡": "喝咖 啡",
        "喝 咖 非": "喝咖 非",
    }
