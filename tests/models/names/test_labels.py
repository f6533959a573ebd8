import pytest

from motet_models.names.labels import NameLabeller
from motet_models.names.lexicon import ORGANISATION, PERSON, PLACE, ProperNoun, build_lexicon

LEXICON = {
    "约翰": ProperNoun("John", PERSON),
    "史密斯": ProperNoun("Smith", PERSON),
    "英语": ProperNoun("English", ""),
}


@pytest.mark.parametrize(
    ("chinese", "english", "expected"),
    [
        ("我 是 曾 小明", "I am Zeng Xiaoming", [("曾小明", PERSON)]),
        ("约翰 · 史密斯 说 英语", "John Smith speaks English", [("约翰·史密斯", PERSON)]),
        ("<number> 点 到 西安", "Reach Xi'an at <number> on Monday", [("西安", PLACE)]),
        ("在 海淀区", "In Haidian District", [("海淀区", PLACE)]),
        (
            "南京 新桥 快捷酒店",
            "Nanjing Xinqiao Express Hotel",
            [("南京新桥快捷酒店", ORGANISATION)],
        ),
        pytest.param("我 要 豆腐", "I want doufu", [], id="Pinyin without a capital"),
        pytest.param("在 红领巾 公园", "In Red Scarf Park", None, id="an unexplained capital"),
    ],
)
def test_a_translation_labels_the_names(chinese, english, expected):
    labelled = NameLabeller(LEXICON, {"in", "reach"}, ()).label(chinese.split(), english.split())
    found = labelled and [(labelled.text[start:end], kind) for start, end, kind in labelled.names]
    assert found == expected


def test_the_lexicon_has_the_kinds_of_the_dictionarys_and_the_corpuss_names():
    lexicon = build_lexicon({"mary": [("玛丽",), ("和玛丽",)]}, use_cedict=True)
    assert [lexicon[word] for word in ("玛丽", "安吉县", "北京大学", "英语")] == [
        ("Mary", PERSON),
        ("Anji County", PLACE),
        ("Peking University", ORGANISATION),
        ("English", ""),
    ]
    assert "和玛丽" not in lexicon
