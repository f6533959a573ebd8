"""All sentences are model-written."""

import pytest

from motet_shared.languages import language
from motet_shared.text.parallel import tokenise_pairs
from motet_shared.text.protected import span_finders
from motet_shared.text.spans import NAME, find_spans


def names(text):
    codes = ("en", "zh") if text.isascii() else ("zh", "en")
    spans = find_spans(text, span_finders(*map(language, codes)))
    return " | ".join(span.text for span in spans if span.kind == NAME)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Ms. Li and Mr Zhang's son", "李女士 | 张先生"),
        ("Dr. Young, Miss Rose, Professor Quill", "扬医生 | 罗斯小姐 | Quill教授"),
        ("ask mr wang or Manager Zhou", "王先生 | 周经理"),
        ("Mr. and Mrs. Smith", "史密斯夫妇"),
        ("Tell Mr. Zhang Wei I called", "Zhang Wei先生"),
        ("My surname is Qian.", "钱"),
        ("It is under Chen Wei.", "Chen Wei"),
        ("请交给钱女士和高小姐", "Ms. Qian | Miss Gao"),
        ("白医生、欧阳教授和张伟先生", "Dr. Bai | Professor Ouyang | Mr. Zhang Wei"),
        ("曾先生，单女士，解经理，仇太太", "Mr. Zeng | Ms. Shan | Manager Xie | Mrs. Qiu"),
        ("万先生找張醫生", "Mr. Wan | Dr. Zhang"),
        ("怀特先生和Davis女士", "Mr. White | Ms. Davis"),
        ("小王和老李都在，王总不在", "Xiao Wang | Lao Li | Mr. Wang"),
        ("我姓钱", "Qian"),
        ("我在学 machine learning 和 iPhone 15 Pro 的用法", "machine learning | iPhone 15 Pro"),
    ],
)
def test_names(text, expected):
    assert names(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "I miss Li. Is the doctor young? Thank you, Doctor. Young people wait.",
        "It takes 20 ms. Then open MS Word at 5 Elm Dr. North. Yes, Mr. President.",
        "这位先生，我先生，那位小姐，看医生，找经理，谢谢先生。",
        "请向医生咨询。他曾任经理。高级经理。提高医生的收入。这张医生证明。",
        "多少钱先生？这是您的钱先生。钱总是不够。血压太高医生很担心。",
        "周末医生不在。马上医生就来。老百姓高兴。小王子。一小张纸。",
        "霍普金斯先生和村田先生",
    ],
)
def test_no_names(text):
    assert names(text) == ""


def test_a_name_is_placed_by_its_words_so_training_keeps_them():
    (span,) = find_spans("李女士到了", span_finders(language("zh"), language("en")))
    ((_, target),) = tokenise_pairs("zh-en", [("李女士到了", "Ms. Li is here")])
    assert span.target == ("ms.", "li")
    assert target[:2] == ["Ms.", "Li"]
