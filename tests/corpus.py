"""Chinese-English travel dialogue, generated from model-written templates.

Times and places precede a Chinese verb and follow an English one, and question words stay in
place in Chinese, so a model has to reorder. A few hundred pairs cover every word and pattern.
"""

import random
import re


def _table(entries):
    return [tuple(entry.strip().split("=")) for entry in entries.split(",")]


SLOTS = {
    "we": _table("我=I, 我们=we, 他们=they"),
    "name": _table("汤姆=Tom, 玛丽=Mary, 约翰=John, 安娜=Anna"),
    "city": _table("北京=Beijing, 上海=Shanghai, 伦敦=London, 巴黎=Paris, 纽约=New York"),
    "place": _table(
        "车站=station, 机场=airport, 酒店=hotel, 银行=bank, 餐厅=restaurant, 博物馆=museum,"
        "公园=park, 医院=hospital"
    ),
    "food": _table("茶=tea, 咖啡=coffee, 牛奶=milk, 啤酒=beer, 面包=bread, 米饭=rice"),
    "thing": _table("地图=map, 手机=phone, 护照=passport, 钥匙=key, 相机=camera, 行李=luggage"),
    "day": _table("今天=today, 明天=tomorrow, 今晚=tonight, 星期一=on Monday, 星期五=on Friday"),
    "quality": _table("大=big, 小=small, 干净=clean, 安静=quiet, 漂亮=beautiful"),
    "count": _table("2=2, 3=3, 4=4, 5=5, 8=8, 12=12"),
    "price": _table("20=20, 35=35, 50=50, 100=100, 240=240"),
    "code": _table("TR1283=TR1283, CA981=CA981, X7K2P=X7K2P, MU5101=MU5101"),
}

TEMPLATES = [
    ("{we}喜欢{food}。", "{we} like {food}."),
    ("{we}不喜欢{food}。", "{we} don't like {food}."),
    ("{name}喜欢{food}。", "{name} likes {food}."),
    ("你喜欢{food}吗？", "do you like {food}?"),
    ("{place}在哪里？", "where is the {place}?"),
    ("我的{thing}在哪里？", "where is my {thing}?"),
    ("{we}想去{city}。", "{we} want to go to {city}."),
    ("{we}{day}想去{place}。", "{we} want to go to the {place} {day}."),
    ("{name}{day}去{city}。", "{name} goes to {city} {day}."),
    ("{name}在{place}工作。", "{name} works at the {place}."),
    ("{we}在{place}等{name}。", "{we} wait for {name} at the {place}."),
    ("{city}的{place}很{quality}。", "the {place} in {city} is very {quality}."),
    ("这是{name}的{thing}。", "this is {name}'s {thing}."),
    ("你有{thing}吗？", "do you have a {thing}?"),
    ("{we}需要{count}个房间。", "{we} need {count} rooms."),
    ("{food}多少钱？", "how much is the {food}?"),
    ("{food}是{price}元。", "the {food} is {price} yuan."),
    ("请给我{food}，谢谢。", "please give me {food}, thank you."),
    ("你好，我是{name}。", "hello, I am {name}."),
    ("我的号码是{code}。", "my number is {code}."),
]

STOCK_TURNS = [
    ("你好。", "Hello."),
    ("谢谢。", "Thank you."),
    ("再见！", "Goodbye!"),
    ("早上好。", "Good morning."),
    ("我是学生。", "I am a student."),
    ("你叫什么名字？", "What is your name?"),
]


def dialogue_pairs(count, seed=0):
    """`count` pairs of (Chinese, English). The same seed gives the same pairs."""
    generator = random.Random(seed)
    return [_pair(generator) for _ in range(count)]


def unseen_pairs(count, seen, seed=1):
    """Distinct pairs that are not among `seen`: new combinations of its words and patterns."""
    known = set(seen)
    fresh = [pair for pair in dict.fromkeys(dialogue_pairs(5000, seed)) if pair not in known]
    return fresh[:count]


def phrasebook_split():
    """The phrasebook's (Chinese, English) pairs: some to train on, to tune on and to test on."""
    from motet.corpus import read_corpus  # not before conftest has set the environment

    pairs = [(chinese, english) for chinese, (english,) in read_corpus("phrasebook", "zh-en")]
    random.Random(0).shuffle(pairs)
    dev, test = pairs[:300], pairs[300:600]
    held = {text for pair in dev + test for text in pair}
    return [pair for pair in pairs if held.isdisjoint(pair)], dev, test


def _pair(generator):
    if generator.random() < 0.1:
        return generator.choice(STOCK_TURNS)
    chinese, english = generator.choice(TEMPLATES)
    fillers = {slot: generator.choice(SLOTS[slot]) for slot in re.findall(r"{(\w+)}", chinese)}
    chinese = chinese.format_map({slot: words[0] for slot, words in fillers.items()})
    english = english.format_map({slot: words[1] for slot, words in fillers.items()})
    return chinese, english[0].upper() + english[1:]
