import math

import pytest

from motet_shared.machine import cpu_quota, memory_limit

NESTED = {
    "a/cpu.max": "150000 100000\n",
    "a/b/cpu.max": "max 100000\n",
    "a/memory.max": "max\n",
    "a/b/memory.max": "4096\n",
}
VERSION_1 = {
    "cpu/cpu.cfs_quota_us": "150000\n",
    "cpu/cpu.cfs_period_us": "100000\n",
    "cpu/a/cpu.cfs_quota_us": "-1\n",
    "cpu/a/cpu.cfs_period_us": "100000\n",
    "memory/memory.limit_in_bytes": "4096\n",
}


def machine(root, groups, limits):
    files = {f"sys/fs/cgroup/{name}": text for name, text in limits.items()}
    for name, text in (files | {"proc/self/cgroup": groups}).items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)
    return root


@pytest.mark.parametrize(
    ("groups", "limits"),
    [
        ("0::/a/b\n", NESTED),
        ("0::/\n", {"cpu.max": "75000 50000\n", "memory.max": "4096\n"}),
        ("4:memory:/only/on/the/host\n3:cpu,cpuacct:/a\n0::/\n", VERSION_1),
    ],
)
def test_the_tightest_limit_of_a_group_and_its_parents_holds(tmp_path, groups, limits):
    root = machine(tmp_path, groups, limits)
    assert (cpu_quota(root), memory_limit(root)) == (1.5, 4096)


def test_without_a_limit_that_can_be_read_the_whole_machine_counts(tmp_path):
    whole = memory_limit(tmp_path)
    assert (cpu_quota(tmp_path), whole > 1 << 28) == (math.inf, True)
    machine(tmp_path, "nonsense\n0::/\n", {"cpu.max": "", "memory.max": str(1 << 63)})
    assert (cpu_quota(tmp_path), memory_limit(tmp_path)) == (math.inf, whole)
