"""From a parallel corpus to a tuned, published model."""

from motet.training.inputs import Extras
from motet.training.pipeline import train

__all__ = ["Extras", "train"]
