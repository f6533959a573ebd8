import pytest

from tests.commands import running_motet


@pytest.fixture(scope="module")
def client(models):
    with running_motet("serve", MOTET_MODELS=str(models)) as server:
        yield server.client


def test_a_text_is_cleaned_and_its_changes_are_listed(client):
    asked = {"q": "UH WHERE IS THE STATION", "source": "en", "explain": True}
    reply = client.post("/normalize", json=asked).json()
    assert reply["normalizedText"] == "Where is the station?"
    assert reply["changes"][0] == {"step": "hesitations", "before": "uh", "after": ""}


def test_a_list_has_an_answer_for_each_item(client):
    reply = client.post("/normalize", json={"q": ["嗯你喜欢咖啡吗", "", "呃"], "source": "zh"})
    assert reply.json()["normalizedText"] == ["你喜欢咖啡吗？", "", ""]


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({}, "either"),
        ({"recognized": []}, "$.recognized"),
        ({"lattice": "((a"}, "not PLF at character 3"),
        ({"recognized": [{"text": "a", "scores": {"am": "low"}}]}, "scores"),
        ({"q": "a", "source": "fr"}, "no model from fr"),
        ({"q": "a", "speech": {"punctuation": "guess"}}, "punctuation"),
    ],
)
def test_a_bad_request_names_its_cause(client, fields, cause):
    reply = client.post("/normalize", json={"source": "en"} | fields)
    assert reply.status_code == 400
    assert cause in reply.json()["error"]
