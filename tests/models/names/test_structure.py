import pytest

from motet_models.names.lexicon import ORGANISATION, PERSON, PLACE
from motet_models.names.structure import StructuredTranslator

LISTED = {"约翰": "John", "奥斯陆": "Oslo", "上海": "Shanghai", "北京大学": "Peking University"}


@pytest.mark.parametrize(
    ("name", "kind", "expected"),
    [
        ("曾小明", PERSON, "Zeng Xiaoming"),
        ("欧阳娜", PERSON, "Ouyang Na"),
        ("约翰·戴夫", PERSON, "John Daifu"),
        ("黄村镇丽园路", PLACE, "Huangcun Town Liyuan Road"),
        ("德胜门内大街", PLACE, "Deshengmen Inner Street"),
        ("上海新桥科技公司", ORGANISATION, "Shanghai Xinqiao Technology Company"),
        ("奥斯陆大学", ORGANISATION, "University of Oslo"),
        ("北京大学医学院", ORGANISATION, "Medical School of Peking University"),
        ("新桥银行上海分行", ORGANISATION, "Xinqiao Bank Shanghai Branch"),
    ],
)
def test_names_are_translated_by_their_parts(name, kind, expected):
    parts = StructuredTranslator(LISTED, {}, is_english=True).parts(name, kind)
    assert " ".join(part.translation for part in parts) == expected
