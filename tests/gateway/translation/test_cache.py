import asyncio
import signal
import subprocess
import time
from contextlib import aclosing

import pytest
import redis

from motet_gateway.translation.cache import RedisCache
from motet_shared.cards import ModelId
from motet_shared.meaning.contracts import CheckedList
from motet_shared.nbest import NBest
from motet_shared.sentence import Sentence, Span
from motet_shared.strategy import Decoding, Strategy
from tests.requirements import require_program

MODEL = ModelId("zh-en", "1")
STRATEGY = Strategy((Decoding("phrase"),))
SENTENCE = Sentence(("<num>",), (Span(0, "1"),))


@pytest.fixture
def server(tmp_path_factory):
    path = tmp_path_factory.mktemp("redis") / "s"
    command = [require_program("redis-server"), "--port", "0", "--unixsocket", path, "--save", ""]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        while not path.exists():
            assert process.poll() is None
            time.sleep(0.01)
        process.url = f"unix://{path}"
        yield process
        process.kill()


def write_then_read(url, *lookups):
    async def both():
        async with aclosing(RedisCache(url, seconds=60)) as cache:
            await cache.write(MODEL, STRATEGY, [SENTENCE], [CheckedList(NBest.of([["<0>"]]))])
            return [(await cache.read(*lookup[:2], [lookup[2]]))[0] for lookup in lookups]

    return asyncio.run(both())


def test_the_key_is_the_version_the_strategy_and_the_sentence(server):
    same, *others = write_then_read(
        server.url,
        (MODEL, STRATEGY, SENTENCE),
        (ModelId("zh-en", "2"), STRATEGY, SENTENCE),
        (MODEL, Strategy((Decoding("phrase", nbest=5),)), SENTENCE),
        (MODEL, STRATEGY, Sentence(("<num>",), (Span(0, "2"),))),
    )
    assert same.nbest.hypothesis(0) == ["<0>"]
    assert others == [None, None, None]


def test_entries_expire(server):
    write_then_read(server.url)
    with redis.Redis.from_url(server.url) as client:
        [key] = client.keys()
        assert 0 < client.ttl(key) <= 60


@pytest.mark.parametrize("fault", [signal.SIGKILL, signal.SIGSTOP])
def test_a_dead_or_hung_redis_is_an_empty_cache(server, fault):
    server.send_signal(fault)
    assert write_then_read(server.url, (MODEL, STRATEGY, SENTENCE)) == [None]
