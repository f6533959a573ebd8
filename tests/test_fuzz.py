"""A seeded sample of what `python -m benchmarks.fuzz` tries. That command also measures time."""

from contextlib import suppress
from contextvars import copy_context
from itertools import islice
from threading import Event

import pytest

from benchmarks.fuzz.inputs import long_numbers, random_shapes
from benchmarks.fuzz.parsers import parsers
from motet_shared.cancellation import IS_CANCELLED, WorkCancelled
from motet_shared.errors import InputError


@pytest.fixture(scope="module")
def all_parsers(models, tmp_path_factory):
    return parsers(models, tmp_path_factory.mktemp("fuzz"))


def test_no_parser_crashes_on_a_long_number_or_a_repeated_piece(all_parsers):
    for sample, parse in all_parsers.values():
        parse(sample)
        texts = [shape.text(4400) for shape in long_numbers(sample)]
        texts += (shape.text(200) for shape in islice(random_shapes(sample, seed=0), 10))
        for text in texts:
            with suppress(InputError):
                parse(text)


def test_the_parsers_of_a_request_stop_when_it_is_cancelled(all_parsers):
    context, cancelled = copy_context(), Event()
    context.run(IS_CANCELLED.set, cancelled.is_set)
    cancelled.set()
    for name, (sample, parse) in all_parsers.items():
        if name.startswith(("spans", "markup", "text", "glossary", "speech", "file")):
            with pytest.raises(WorkCancelled):
                context.run(parse, sample)
