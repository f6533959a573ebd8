"""Real fleets for tests, and steady traffic to send through them."""

import os
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from threading import Event

from motet_models.bundle import Draft

REQUEST = {"q": "谢谢。", "source": "zh", "target": "en", "strategy": "pool"}


def translate(client, **fields):
    return client.post("/translate", json=REQUEST | fields)


def eventually(condition, seconds=120):
    """The condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)
    return value


def is_alive(process_id):
    try:
        os.kill(process_id, 0)
    except ProcessLookupError:
        return False
    return True


def metric(client, series):
    lines = client.get("/metrics").text.splitlines()
    return sum(float(line.rpartition(" ")[2]) for line in lines if line.startswith(series))


@contextmanager
def traffic(client, **fields):
    """Sends requests from two threads for as long as the block lasts, and gathers the replies."""
    replies, done = [], Event()

    def send():
        for _ in range(5000):
            replies.append(translate(client, **fields))
            if done.wait(0.03):
                return

    with ThreadPoolExecutor(2) as threads:
        senders = [threads.submit(send) for _ in range(2)]
        try:
            eventually(lambda: replies)
            yield replies
        finally:
            done.set()
        for sender in senders:
            sender.result()


def publish_revision(models, change):
    """Publishes a new version of zh-en, after `change(draft)`, and gives its name."""
    with Draft.revise(models, "zh-en") as draft:
        change(draft)
        return f"zh-en@{draft.publish().card.version}"
