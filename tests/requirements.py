"""A test whose real part is missing skips on a user's machine, and fails in CI."""

import importlib
import importlib.util
import os
import shutil

import pytest


def require(present, reason):
    if not present:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)


def require_module(name):
    require(importlib.util.find_spec(name), f"the Python package {name} is not installed")
    return importlib.import_module(name)


def require_program(name):
    require(shutil.which(name), f"{name} is not installed")
    return shutil.which(name)
