"""How much work goes into tuning."""

from typing import NamedTuple

from motet_models.optimize.optimizers import Optimizer, OptimizerConfig


class TuningBudget(NamedTuple):
    rounds: int
    """Of decoding and optimising on the fitting half."""
    more_rounds: int
    """On all of dev."""
    nbest: int
    """The lists that a decoder is tuned on."""
    longest: int
    """The lists that strategies work on. Longer ones cost more, and gain next to nothing."""
    restarts: int
    step_rounds: int
    """For a step that searches, such as a confusion network."""
    optimizer: Optimizer = "mert"

    def search(self, l2: float, brevity: float) -> OptimizerConfig:
        return OptimizerConfig(l2, self.restarts, self.optimizer, brevity)


BUDGETS = {
    "quick": TuningBudget(
        rounds=3, more_rounds=1, nbest=100, longest=30, restarts=2, step_rounds=1
    ),
    "default": TuningBudget(
        rounds=4, more_rounds=2, nbest=100, longest=30, restarts=4, step_rounds=2
    ),
    "full": TuningBudget(
        rounds=6, more_rounds=3, nbest=200, longest=100, restarts=8, step_rounds=3
    ),
}
