"""Reading lattices, against an enumeration of the paths as they were given."""

import math
import random
from collections import Counter

import pytest

from motet_shared.errors import InputError
from motet_shared.lattice import MAX_NODES
from motet_shared.lattice_formats import read_lattice
from motet_shared.speech import Utterance
from motet_shared.word_lattice import MAX_BRANCHES


def masses(nodes, at=0):
    """For each string of words, the probability of all its paths."""
    found = Counter({(): 1.0} if at == len(nodes) else {})
    for word, score, distance in nodes[at] if at < len(nodes) else ():
        for words, rest in masses(nodes, at + distance).items():
            found[words if word == "*EPS*" else (word, *words)] += math.exp(score) * rest
    return found


def test_every_string_keeps_the_probability_of_its_paths():
    pick = random.Random(0)
    for _ in range(300):
        size = pick.randint(1, 5)
        nodes = tuple(
            tuple(
                (pick.choice(["a", "b'", "*EPS*"]), -pick.randrange(3), pick.randint(1, size - at))
                for _ in range(pick.choice([0, 1, 2, 2, 3]))
            )
            for at in range(size)
        )
        if not (expected := masses(nodes)):
            with pytest.raises(InputError, match="no path"):
                read_lattice(repr(nodes))
            continue
        lattice, likeliest = read_lattice(repr(nodes)), max(expected, key=expected.get)
        if not lattice.words:
            assert () in expected
            continue
        assert likeliest != ()
        found = {(*words,): math.exp(score) for words, score in lattice.best_paths(99)}
        expected.pop((), None)
        assert found == pytest.approx(expected)


@pytest.mark.parametrize(
    ("given", "text", "scores"),
    [
        ("", "", ()),
        (" ()\r", "", ()),
        ("[]", "", ()),
        (r"((('it\'s',-1e-1,1),),)", "it's", ((-0.1,),)),
        ('( ( ( "a" , -1 , .5 , 1 ) ) )', "a", ((-1, 0.5),)),
        ("((('a',(-1,2,),1),),)", "a", ((-1, 2),)),
        ("((('a',{'am1':-1,'lm':-2},1),),(('b',{'lm':3},1),))", "a b", ((-1, -2), (0, 3))),
        ('[{"你": 1}, {"<eps>": 1, "x": 0}, {"好": 1}]', "你好", ((0,), (0,))),
        ([{"a": 1.0}, {"": 1.0}], "a", ((0,),)),
    ],
)
def test_each_way_of_writing_is_read(given, text, scores):
    heard = Utterance.of_lattice(given)
    assert (heard.hypotheses[0].text, heard.lattice.scores) == (text, scores)


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ("hello", "not PLF at character 1"),
        ("((('a',0,1),),) x", "not PLF"),
        ("((('a',1),),)", "not PLF at character 3"),
        ("((('a',0,0),),)", "later node"),
        ("((('a',0,2),),)", "later node"),
        ("((('a',1e999,1),),)", "finite"),
        (f"((('a',{'0,' * 11}1),),)", "kinds of score"),
        (f"((('{'a' * 201}',0,1),),)", "200 characters"),
        ('[{"a": "x"}]', "cannot be read"),
        ([{"a": -0.5}], "slot 0"),
        ([{"a": "0.5"}], "slot 0"),
        (((("a", 0, 1),),), "PLF in a string"),
        (None, "PLF in a string"),
        ([{"a" * 200: 1}] * 500, "100,000 characters"),
        ([{"a": 1}, {}], "slot 1"),
        ([{"a": 1}] * (MAX_NODES + 1), "1,000 nodes"),
        pytest.param("(" + "()," * 300_000, "1,000 nodes", id="many nodes"),
        pytest.param("(" * 2_000_000, "characters", id="long"),
    ],
)
def test_a_bad_lattice_is_refused_with_its_cause(given, cause):
    with pytest.raises(InputError, match=cause):
        read_lattice(given)


def test_a_lattice_of_long_paths_lists_few():
    heard = Utterance.of_lattice([{"a" * 99: 0.6, "b": 0.4}] * 300)
    assert len(heard.hypotheses) == 3


def test_empty_arcs_add_no_more_than_so_many_to_a_node():
    slots = [{"": 0.9, f"w{at}": 0.1} for at in range(200)]
    heard = Utterance.of_lattice([*slots, {"end": 1}])
    assert heard.hypotheses[0].text == "end"
    assert len(heard.lattice.words) <= MAX_BRANCHES * 201
