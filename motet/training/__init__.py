"""From a parallel corpus to a tuned, published model."""

from motet.training.inputs import AuxiliaryData
from motet.training.neural import import_pretrained
from motet.training.pipeline import train

__all__ = ["AuxiliaryData", "import_pretrained", "train"]
