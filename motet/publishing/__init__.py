"""Publishes a new version, and serves it unless it is clearly worse than the one in use."""

from motet.publishing.check import model_in_use, publish_checked
from motet.publishing.comparison import record_dev

__all__ = ["model_in_use", "publish_checked", "record_dev"]
