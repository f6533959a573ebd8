"""From a parallel corpus to a tuned, published model."""

from motet.training.stages import train

__all__ = ["train"]
