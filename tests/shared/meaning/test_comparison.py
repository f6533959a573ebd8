"""The sentences are model-written."""

import random

import pytest

from motet_shared.meaning.comparison import MeaningComparer
from motet_shared.text.spans import MASK

ZH_EN, EN_ZH = MeaningComparer("zh", "en"), MeaningComparer("en", "zh")


def faults(comparer, source, target):
    return [(each.fact.kind, each.is_dropped) for each in comparer.mismatches(source, target)]


@pytest.mark.parametrize(
    ("chinese", "english"),
    [
        ("我不吃辣。", "I don't eat spicy food."),
        ("我不吃辣。", "i don 't eat spicy food ."),
        ("不，我不吃肉。", "No, I don't eat meat."),
        ("不用了，谢谢。", "No, thank you."),
        ("请勿吸烟。", "Smoking is prohibited."),
        ("咖啡不加糖。", "Coffee without sugar."),
        ("他未婚。", "He is unmarried."),
        ("对不起，这个不错，不过别的更好。", "Sorry, this one is nice, but the other is better."),
        ("你们有没有无线网？", "Do you have Wi-Fi?"),
        ("今天很冷，对吧？", "It's cold today, isn't it?"),
        ("我不舒服。", "I feel sick."),
        ("早餐七点才开始。", "Breakfast doesn't start until seven."),
        ("我不得不走。", "I have to go."),
        ("住两晚，三个人。", "Two nights, for 3 people."),
        ("十分感谢，请给我一个三明治。", "Thanks a lot, a sandwich please."),
        ("要三四天。", "It takes three or four days."),
        ("七点半见。", "See you at 7:30."),
        ("下午3点。", "At 15:00."),
        ("三万五千元。", "35,000 yuan."),
        ("星期三在五楼。", "On the fifth floor on Wednesday."),
        ("吃半片。", "Take half a tablet."),
        ("我们七点见，在十六楼。", "We meet at seven, on the 16th floor."),
        ("六月去。", "We go in June."),
        ("五十美元。", "$50."),
        ("你对虾过敏吗？", "Are you allergic to prawns?"),
        ("不用找了。", "Keep the change."),
        ("不到五公里。", "Less than five kilometers."),
        ("这是门禁卡。", "This is the access card."),
        ("无麸质面包。", "Gluten-free bread."),
        ("免税店。", "The duty-free shop."),
        ("星期一到星期五营业。", "Open Monday through Friday."),
        ("我很难过。", "I am unhappy."),
        ("明天停水。", "The water will be off tomorrow."),
        ("电梯在左边。", "The lifts are on the left."),
        ("你知道有没有空房吗？", "Do you know if there is a vacancy?"),
        ("你知道车站在哪里吗？", "Do you know where the station is?"),
    ],
)
def test_a_faithful_translation_passes_both_ways(chinese, english):
    assert faults(ZH_EN, chinese, english) == faults(EN_ZH, english, chinese) == []


@pytest.mark.parametrize(
    ("chinese", "english", "kind"),
    [
        ("别开窗。", "Open the window.", "negation"),
        ("我不过敏。", "I am allergic.", "negation"),
        ("我没收到。", "I received it.", "negation"),
        ("这个别放。", "Put this in.", "negation"),
        ("这趟车不停。", "This train stops.", "negation"),
        ("我不知道在哪里。", "I know where it is.", "negation"),
        ("我没动过。", "I touched it.", "negation"),
        ("我走不动了。", "I can walk.", "negation"),
        ("我不抽烟，也不喝酒。", "I don't smoke, and I drink.", "negation"),
        ("不，我不吃肉。", "No, I eat meat.", "negation"),
        ("不是。", "Yes.", "negation"),
        ("我不舒服。", "I am comfortable.", "negation"),
        ("这个不贵，还不错。", "It's expensive, and not bad.", "negation"),
        ("吃半片。", "Take a tablet.", "number"),
        ("两个房间。", "A room.", "number"),
        ("两个房间，两个孩子。", "Two rooms and a child.", "number"),
        ("一共五十元。", "It's fifty.", "currency"),
        ("我对花生过敏。", "I am allergic.", "term"),
        ("周一至周四营业。", "Open Monday on Thursday.", "term"),
        ("明天停电。", "Power tomorrow.", "term"),
        ("第四个路口。", "The first four crossings.", "number"),
    ],
)
def test_a_fact_is_dropped_one_way_and_invented_the_other(chinese, english, kind):
    assert faults(ZH_EN, chinese, english) == [(kind, True)]
    assert faults(EN_ZH, english, chinese) == [(kind, False)]


@pytest.mark.parametrize(
    ("english", "chinese", "expected"),
    [
        ("In a fire, never use the lift.", "对不起，火灾时使用电梯。", [("negation", True)]),
        ("The fifteenth floor.", "五楼。", [("number", True), ("number", False)]),
        ("Two nights.", "两周。", [("number", True), ("number", False)]),
        ("Fifty dollars.", "五十元。", [("currency", True), ("currency", False)]),
        ("See you on Monday.", "星期二见。", [("term", True), ("term", False)]),
        ("A table for seven.", "七点的位子。", [("number", False)]),
        ("Get off after five stops.", "五点以后下车。", [("number", False)]),
        ("Turn left here.", "在这里右转。", [("term", True), ("term", False)]),
        ("When does it leave?", "它离开？", [("term", True)]),
        ("How do I use it?", "怎么用它怎么样？", [("question", False)]),
        ("I'd like to check out, please.", "我想查一下。", [("term", True)]),
        ("Is it sugar-free?", "它含糖吗？", [("negation", True)]),
        ("A nut free meal.", "一份餐。", [("negation", True)]),
        ("A gluten free pizza.", "麸质免费比萨。", [("negation", True)]),
        (f"A table for four at {MASK}.", f"{MASK}四点的位子。", [("number", False)]),
        (f"Come at {MASK}.", f"{MASK}点来。", []),
        ("She is unhappy.", "她很高兴。", [("negation", True)]),
        ("It won't open until Friday.", "它不会星期五开。", [("term", True)]),
        ("He is in the lift.", "他在举起里。", [("term", True)]),
        ("Is there a ramp?", "有没有坡道吗？", [("question", False)]),
        ("For two nights.", "一两个晚上。", [("number", False)]),
        ("For six children.", "给六岁的孩子。", [("number", False)]),
        ("Where can I park?", "我可以在哪里停车吗？", [("question", False)]),
        ("You can park here.", "你可以在这里停车吗？", [("question", False)]),
    ],
)
def test_a_changed_fact_is_found(english, chinese, expected):
    assert faults(EN_ZH, english, chinese) == expected


def test_any_run_of_numerals_can_be_compared():
    chinese = [*"零〇一二两三五十百千万亿点半第,.10２３ ", "个", "不"]
    english = ["one", "twenty", "hundred", "and", "a", "million", "first", "1,", ".5", "-", "٣"]
    generator = random.Random(0)
    for _ in range(3000):
        texts = "".join(generator.choices(chinese, k=7)), " ".join(generator.choices(english, k=5))
        forward, backward = faults(ZH_EN, *texts), faults(EN_ZH, *texts[::-1])
        assert sorted(forward) == sorted((kind, not dropped) for kind, dropped in backward)


def test_languages_without_rules_compare_their_digits():
    comparer = MeaningComparer("it", "en")
    assert faults(comparer, "Non costa 1.500,50 euro.", "It costs 1,500.50 euros.") == []
    assert faults(comparer, "Camera 12.", "Room 21.") == [("number", True), ("number", False)]
