"""The tests here import PyTorch as they are collected, so they are skipped or failed as a whole."""

from tests.requirements import require_module


def pytest_pycollect_makemodule():
    require_module("torch")
    require_module("transformers")
