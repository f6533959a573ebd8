import socket

import pytest

from motet_gateway.cluster.discovery import ServiceAddress
from motet_shared.errors import InputError


def test_every_address_of_a_name_is_a_replica(monkeypatch):
    found = [(0, 0, 0, "", (host, 80)) for host in ("127.0.0.2", "::1", "127.0.0.3")]
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: found)
    assert ServiceAddress("http://decoder/").replica_urls() == {
        "http://127.0.0.2:80",
        "http://127.0.0.3:80",
    }


def test_fixed_addresses():
    for url in ("http://127.0.0.1:81", "http://[::1]:81", "https://decoder.example"):
        assert ServiceAddress(url).replica_urls() == {url}


def test_a_file_is_read_anew_each_time(tmp_path):
    source = ServiceAddress(f"file:{tmp_path / 'list'}")
    assert source.replica_urls() is None
    (tmp_path / "list").write_text("\ufeffhttp://127.0.0.1:1 # one\r\n\r\nhttp://127.0.0.1:2/\r\n")
    assert source.replica_urls() == {"http://127.0.0.1:1", "http://127.0.0.1:2"}


@pytest.mark.parametrize("entry", ["decoder:5000", "http://", "http://host:port", "ftp://host"])
def test_a_bad_address_is_refused(entry):
    with pytest.raises(InputError, match="http://host:port"):
        ServiceAddress(entry)
