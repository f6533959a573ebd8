"""From a parallel corpus to a tuned, published model."""

from motet.training.inputs import AuxiliaryData
from motet.training.pipeline import train

__all__ = ["AuxiliaryData", "train"]
