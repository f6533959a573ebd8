"""All sentences are model-written."""

import pytest

from motet_shared.languages import language

CHINESE = language("zh")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("搭計程車去捷運站", "搭出租车去地铁站"),
        ("這個軟體的資訊在網路上", "这个软件的信息在网络上"),
        ("坐公车去义大利", "坐公交车去意大利"),
    ],
)
def test_regional_words_are_read_as_mainland_words(text, expected):
    assert CHINESE.unify(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "打开文件，按程序提交资料和资讯",
        "对不起司机，老公车上有生日圆蛋糕",
        "东北韩式料理，五月台北，完美圆满，方程式，软体动物",
    ],
)
def test_mainland_text_keeps_its_words(text):
    assert CHINESE.unify(text) == text


@pytest.mark.parametrize(
    "text",
    [
        "衣服還沒乾。油漆乾嗎？你在幹什麼？別干擾我。給我一條乾毛巾。",
        "他理了髮，發明了新髮型。",
        "一碗麵在上面。",
        "咖啡裡有糖，走了三公里。",
        "只有一隻貓。",
        "我的錶慢了十分鐘，鍾先生。",
        "不准吸菸，說不準。",
        "下週周先生、范女士和于醫生來。",
    ],
)
def test_traditional_characters_follow_the_sentence(text):
    assert CHINESE.to_script(CHINESE.to_script(text, "Hans"), "Hant") == text


def test_traditional_characters_follow_the_source_word():
    assert CHINESE.to_script("它干", "Hant", ["it", "dries"]) == "它乾"
    assert CHINESE.to_script("买面", "Hant", ["buy", "noodles"]) == "買麵"


def test_a_function_word_is_never_a_name():
    assert not any(map(CHINESE.romanise, ["吗", "的", "不", "好嘛", "哈哈", "我们"]))
    assert CHINESE.romanise("西安") == "Xi'an"


def test_an_unknown_word_is_not_split_inside_a_number():
    known = {"十二", "二楼"}.__contains__
    assert language("zh").split_unknown("十二楼", known) == ["十二", "楼"]
