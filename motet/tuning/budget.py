"""How much work goes into tuning."""

from typing import NamedTuple

from motet_models.optimize.optimizers import Optimizer, OptimizerConfig


class TuningBudget(NamedTuple):
    rounds: int
    """Rounds of decoding and optimising on the tuning half of dev."""
    full_dev_rounds: int
    nbest: int
    """The length of the lists that a system is tuned on."""
    strategy_nbest: int
    """The length of the lists that strategies work on. Longer ones gain next to nothing."""
    restarts: int
    step_rounds: int
    """Rounds for a step that searches, such as a confusion network."""
    optimizer: Optimizer = "mert"

    def optimizer_config(self, l2: float, brevity: float) -> OptimizerConfig:
        return OptimizerConfig(l2, self.restarts, self.optimizer, brevity)


BUDGETS = {
    "quick": TuningBudget(3, 1, nbest=100, strategy_nbest=30, restarts=2, step_rounds=1),
    "default": TuningBudget(4, 2, nbest=100, strategy_nbest=30, restarts=4, step_rounds=2),
    "full": TuningBudget(6, 3, nbest=200, strategy_nbest=100, restarts=8, step_rounds=3),
}
"""By the recipe's `effort`."""
