import pytest


def explained(server, q, **fields):
    request = {"q": q, "source": "zh", "target": "en", "explain": True} | fields
    return server.client.post("/translate", json=request).raise_for_status().json()


def test_each_candidate_is_what_its_system_says_alone(server):
    text = "汤姆明天去北京。\n你有地图吗？"
    reply = explained(server, text, strategy="pool")
    candidates = reply["explain"]["candidates"]
    assert candidates["pool"] == reply["translatedText"]
    for system in ("phrase", "btg-bound"):
        assert candidates[system] == explained(server, text, strategy=system)["translatedText"]
    assert {"prepare", "finish", *candidates} <= reply["explain"]["milliseconds"].keys()


def test_words_are_aligned_across_a_reordering(server):
    [sentence] = explained(server, "车站在哪里？", strategy="phrase")["explain"]["sentences"]
    best = sentence["translation"]
    links = dict(zip(best["words"], best["alignment"], strict=True))
    assert sentence["source"][links["station"]] == "车站"
    assert best["words"].index("station") > links["station"]
    assert best["features"]["lm"] < 0


def test_spans_are_spelled_out_and_unknown_words_named(server):
    [sentence] = explained(server, "我喜欢榴莲 https://example.com")["explain"]["sentences"]
    assert sentence["unknown"] == ["榴莲"]
    assert "https://example.com" in sentence["source"]
    assert "https://example.com" in sentence["translation"]["words"]


def test_a_list_has_an_explanation_for_each_item_that_a_model_saw(server):
    first, kept, last = explained(server, ["你好。谢谢。", "Hi.", "再见！"], source="auto")[
        "explain"
    ]
    assert (len(first["sentences"]), kept) == (2, None)
    assert set(last["candidates"].values()) == {"Goodbye!"}
    assert explained(server, "")["explain"]["sentences"] == []


@pytest.mark.parametrize("strategy", ["best", "fast"])
def test_confidence_is_higher_for_what_the_corpus_covers(server, strategy):
    texts = ["车站在哪里？", "量子纠缠违背直觉，却经得起实验。"]
    familiar, strange = explained(server, texts, strategy=strategy)["explain"]
    assert 0 <= strange["confidence"] < familiar["confidence"] <= 1
    assert familiar["confidence"] > 0.8


def test_the_networks_best_path_is_the_translation(locked_server, api_keys):
    def sentence(strategy):
        fields = {"strategy": strategy, "api_key": api_keys[0]}
        return explained(locked_server, "我的号码是CA981。", **fields)["explain"]["sentences"][0]

    found = sentence("cn-wra")
    path = [arc["word"] for slot in found["network"]["slots"] for arc in slot if arc["chosen"]]
    assert list(filter(None, path)) == found["translation"]["words"]
    assert "CA981" in path
    assert sentence("fast")["network"] is None


def test_a_strategy_without_a_network_still_shows_its_decoders_votes(server):
    explanation = explained(server, "车站在哪里？", strategy="pool")["explain"]
    arcs = [arc for slot in explanation["sentences"][0]["network"]["slots"] for arc in slot]
    assert explanation["networkStep"] is None
    assert ["phrase", "btg-bound"] in [arc["systems"] for arc in arcs if arc["word"] == "station"]
