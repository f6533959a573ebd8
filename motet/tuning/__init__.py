"""Fits every weight of a model to a dev set, and chooses its `fast` and `best` strategies."""

from motet.tuning.model import tune_model
from motet.tuning.retuning import retune

__all__ = ["retune", "tune_model"]
