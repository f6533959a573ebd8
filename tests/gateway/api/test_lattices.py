"""A recogniser's lattice, through a server and through the command line."""

import json

import pytest

from tests.commands import run_motet

NETWORK = [{"thank": 0.45, "tank": 0.55}, {"uh": 0.2, "": 0.8}, {"you": 1}]
PLF = "((('thank',-0.8,1),('tank',-0.6,1),),(('you',0,1),),)"
REQUEST = {"source": "en", "target": "zh"}
UNREPAIRED = {"skip": ["repair"]}


@pytest.mark.parametrize("strategy", ["best", "fast", "btg-bound", "pool"])
@pytest.mark.parametrize("lattice", [NETWORK, PLF])
def test_every_strategy_translates_the_path_that_the_decoder_chose(server, lattice, strategy):
    fields = {"lattice": lattice, "strategy": strategy, "explain": True, "speech": UNREPAIRED}
    reply = server.client.post("/translate", json=REQUEST | fields).json()
    assert (reply["sourceText"], reply["translatedText"]) == ("Thank you.", "谢谢。")
    chosen = {"step": "rerank", "before": "tank you", "after": "thank you"}
    assert reply["explain"]["speech"]["changes"][0] == chosen


def test_the_first_path_is_kept_on_request(server):
    fields = {"lattice": PLF, "speech": UNREPAIRED | {"rerank": "none"}}
    reply = server.client.post("/normalize", json=REQUEST | fields).json()
    assert reply["normalizedText"].lower().startswith("tank you")


@pytest.mark.parametrize(
    ("lattice", "translation"), [(json.dumps(NETWORK), "谢谢。"), (PLF, "谢谢。"), ("()", "")]
)
def test_a_form_takes_a_lattice(server, lattice, translation):
    reply = server.client.post("/translate", data=REQUEST | {"lattice": lattice})
    assert reply.json()["translatedText"] == translation


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"lattice": PLF, "q": "hi"}, "either"),
        ({"lattice": PLF, "format": "html"}, "cannot be HTML"),
        ({"lattice": PLF[:-3]}, "not PLF"),
        ({"lattice": [{"a": "likely"}]}, "$.lattice[0].a"),
        ({"lattice": [{"a": 1}] * 1001}, "1,000 nodes"),
    ],
)
def test_a_bad_lattice_is_refused(server, fields, cause):
    reply = server.client.post("/translate", json=REQUEST | fields)
    assert reply.status_code == 400
    assert cause in reply.json()["error"]


def test_the_command_line_gives_a_line_for_each_lattice_until_a_bad_one(models, tmp_path):
    path = tmp_path / "heard.txt"
    path.write_text(f"{PLF}\n\n{json.dumps(NETWORK)}\nthank you\n")
    options = "--models", models, "--source", "en", "--target", "zh", "--format", "plf"
    done = run_motet("translate", path, *options)
    assert done.stdout == "谢谢。\n\n谢谢。\n"
    assert "line 4 of" in done.stderr
