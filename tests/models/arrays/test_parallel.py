import os

import psutil
import pytest

from motet_models.arrays import parallel


def with_process(numbers):
    return [(10 // number, os.getpid()) for number in numbers]


@pytest.fixture(autouse=True)
def two_cores(monkeypatch):
    monkeypatch.setattr(parallel, "core_count", lambda: 2)


@pytest.mark.parametrize(("count", "is_here"), [(0, True), (9, True), (40, False)])
def test_only_much_work_goes_to_other_processes_and_it_keeps_its_order(count, is_here):
    results = list(parallel.map_in_processes(with_process, range(1, count + 1), chunk=3))
    assert [value for value, _ in results] == [10 // number for number in range(1, count + 1)]
    assert all((process == os.getpid()) == is_here for _, process in results)
    assert is_here or not any(psutil.pid_exists(process) for _, process in results)


def test_an_error_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        list(parallel.map_in_processes(with_process, range(-20, 20), chunk=3))
