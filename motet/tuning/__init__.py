"""Fits every weight of a model to a dev set, and chooses its `fast` and `best` strategies."""

from motet.tuning.model import retune, tune_model

__all__ = ["retune", "tune_model"]
