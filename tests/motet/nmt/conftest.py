import pytest

from tests.requirements import require_module


@pytest.fixture(scope="package", autouse=True)
def _pytorch():
    require_module("torch")
    require_module("transformers")
