from motet_shared.meaning.names import NameComparer, learn_renderings
from motet_shared.text.parallel import tokenise_pairs
from tests.corpus import dialogue_pairs


def test_names_are_learnt_and_a_lost_or_invented_one_is_found():
    pairs = [(english, chinese) for chinese, english in dialogue_pairs(1000)]
    renderings = learn_renderings(*zip(*tokenise_pairs("en-zh", pairs), strict=True))
    assert (renderings["tom"], renderings["paris"]) == ([("汤", "姆")], [("巴", "黎")])
    assert "tea" not in renderings

    def faults(english, chinese):
        found = NameComparer(renderings, source_is_cased=True).mismatches(english.split(), chinese)
        return [(each.fact.words, each.is_dropped) for each in found]

    assert faults("tom likes soup", [*"汤姆喜欢汤"]) == faults("tom", ["tom"]) == []
    assert faults("i like soup", [*"我喜欢汤"]) == []
    assert faults("go to paris", [*"去伦敦"]) == [("Paris", True), ("伦敦", False)]
