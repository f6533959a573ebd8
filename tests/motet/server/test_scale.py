import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import chdir, closing

import pytest

from motet.server.control import ControlSocket, FleetSize, request_scale
from motet.server.scale import check_decoders, parse_scale
from motet_shared.cards import ModelCard, SystemCard
from motet_shared.errors import InputError, UnavailableError


def test_scale_takes_any_name_of_a_decoder():
    entries = ["phrase=3", "decoder-hiero=0,gateway=2"]
    assert parse_scale(entries, ["phrase", "hiero"]) == {"phrase": 3, "hiero": 0, "gateway": 2}


@pytest.mark.parametrize("entry", ["frase=2", "phrase", "phrase=-1", "phrase=65", "normalizer=0"])
def test_a_bad_scale_is_refused(entry):
    with pytest.raises(InputError, match="to scale"):
        parse_scale([entry], ["phrase"])


def test_each_model_keeps_a_decoder():
    systems = {"zh-en": ["phrase", "hiero"], "es-en": ["phrase"]}
    cards = [ModelCard(p, "1", dict.fromkeys(own, SystemCard()), {}) for p, own in systems.items()]
    check_decoders(cards, {"hiero": 0})
    with pytest.raises(InputError, match="es-en no running decoder"):
        check_decoders(cards, {"phrase": 0})


def test_the_command_finds_the_one_fleet_that_is_meant(tmp_path):
    data = tmp_path / ("long" * 40)  # more than a socket's path may have
    with pytest.raises(UnavailableError, match="--data"):
        request_scale(data, None, [])

    def scale(entries):
        return FleetSize(("127.0.0.1", 1), parse_scale(entries, ["phrase"]))

    with closing(ControlSocket(data, 1)) as control, ThreadPoolExecutor(1) as thread:
        with closing(ControlSocket(data, 2)), pytest.raises(InputError, match="ports 1, 2"):
            request_scale(data, None, [])
        with chdir(data), socket.socket(socket.AF_UNIX) as killed:
            killed.bind("control-3-3.sock")
        reply = thread.submit(request_scale, data, None, ["phrase=2"])
        while not reply.done():
            control.answer(scale, 0.1)
    assert reply.result().replicas == {"phrase": 2}
