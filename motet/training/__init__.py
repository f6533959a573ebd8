"""From a parallel corpus to a tuned, published model."""

from motet.training.material import Extras
from motet.training.stages import train

__all__ = ["Extras", "train"]
