import pytest

from motet_models.bundle import Draft
from motet_models.names.translation import NameTranslator, find_names, save_heads

# Model-written.
PAIRS = [
    ("我 住 在 崇文门 西大街", "i live on chongwenmen west street ."),
    ("前门 西大街 很 远", "qianmen west street is far"),
    ("海淀区 很 大", "haidian district is big"),
    ("我 喜欢 茶", "i like tea"),
]


@pytest.fixture(scope="module")
def sightings():
    return find_names((chinese.split(), english.split()) for chinese, english in PAIRS)


def test_names_are_found_by_their_pinyin(sightings):
    assert [sighting[:3] for sighting in sightings] == [
        ("崇文门", "chongwenmen", "西大街"),
        ("前门", "qianmen", "西大街"),
        ("海淀", "haidian", "区"),
    ]


@pytest.mark.parametrize(
    ("word", "expected"),
    [
        ("王小明", "Wang Xiaoming"),
        ("欧阳修", "Ouyang Xiu"),
        ("杭州", "Hangzhou"),
        ("河北省保定市", "Hebei Province Baoding City"),
        ("南京中山医院", "Nanjing Zhongshan Hospital"),
        pytest.param("鼓楼西大街", "Gulou West Street", id="a head learnt from the corpus"),
        ("高兴", None),
        ("wifi", None),
    ],
)
def test_people_places_and_organisations(sightings, tmp_path, word, expected):
    with Draft.begin(tmp_path, "zh-en") as draft:
        save_heads(draft, sightings)
        assert NameTranslator.load(draft).translate(word) == expected
