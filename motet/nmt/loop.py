"""The training loop, which is the same for every start."""

from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass
from itertools import chain
from pathlib import Path
from time import monotonic
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from motet.nmt.batches import Batch, Examples
from motet.nmt.layers import Dropout
from motet.nmt.muon import Muon
from motet.nmt.processes import Processes
from motet_models.arrays.types import Longs

_WARM_UP = 0.04
"""The share of training over which the learning rate rises. It then falls to zero."""
_REPORT_SECONDS = 60


class Schedule(NamedTuple):
    """Training ends after `seconds` or `passes`, whichever comes first."""

    seconds: float
    passes: float
    step_tokens: int
    learning_rate: float
    weight_decay: float = 0.0
    label_smoothing: float = 0.1
    slow_prefix: str = ""
    """The parameters whose names start so are pretrained, and learn more slowly than the rest."""
    slow_factor: float = 1.0


class TrainingJob(NamedTuple):
    model: nn.Module
    """It maps a `Batch` to the logits at each position of the target that is not padding."""
    examples: Examples
    dev: Examples
    schedule: Schedule
    seed: int


@dataclass
class _Position:
    steps: int = 0
    passes: float = 0.0
    seconds: float = 0.0


class Trainer:
    def __init__(self, job: TrainingJob, processes: Processes) -> None:
        self._job, self._schedule, self._processes = job, job.schedule, processes
        self._device, self._dtype = processes.device, _fastest_dtype(processes.device)
        self._model = job.model.to(self._device)
        self._examples = job.examples.take(processes.share(len(job.examples.chances)))
        self._optimizers = _optimizers(self._model, job.schedule, self._dtype)
        self._position = _Position()

    def run(self, checkpoint: Path | None, report: Callable[[str], None]) -> None:
        """Trains the job's model. With a `checkpoint`, it resumes from it and keeps it fresh."""
        self._resume(checkpoint, report)
        position, schedule = self._position, self._schedule
        report(f"{self._processes}, in {str(self._dtype).removeprefix('torch.')}")
        interval = min(max(_REPORT_SECONDS, schedule.seconds / 30), schedule.seconds / 4)
        started, next_report = monotonic() - position.seconds, position.seconds + interval
        for chunks in self._steps():
            done = max(position.seconds / schedule.seconds, position.passes / schedule.passes)
            if (done := self._processes.from_first(done)) >= 1:
                break
            tokens = self._step(chunks, min((done + 0.002) / _WARM_UP, (1 - done) / (1 - _WARM_UP)))
            position.steps += 1
            position.passes += tokens / self._examples.tokens_in_a_pass
            position.seconds = monotonic() - started
            if checkpoint and position.seconds >= next_report:
                next_report = position.seconds + interval
                self._save(checkpoint)
                report(f"{done:.0%} done, {self._summary()}")
        if checkpoint:
            report(self._summary())
        self._model.cpu().eval()

    def _steps(self) -> Iterator[list[Longs]]:
        random = np.random.default_rng((self._job.seed, self._position.steps, self._processes.rank))
        torch.manual_seed(random.integers(1 << 32))
        while True:
            yield from self._examples.steps(self._schedule.step_tokens, random)

    def _step(self, chunks: list[Longs], rate_factor: float) -> int:
        """Updates the model, and gives the number of target tokens that it learnt from."""
        for module in self._model.train().modules():
            if isinstance(module, Dropout):
                module.rate = _dropout_rate(self._position.passes)
        tokens = sum(int(self._examples.target.lengths[rows].sum()) for rows in chunks)
        batches = [self._examples.batch(rows, self._device) for rows in chunks]
        with self._autocast():  # one block, so that each weight is cast once
            logits = [*map(self._model, batches)]
        smoothing = self._schedule.label_smoothing
        gradients = [loss_gradient(*each, smoothing) for each in zip(logits, batches, strict=True)]
        torch.autograd.backward(logits, gradients)
        self._processes.average_gradients(self._model)
        for optimizer in self._optimizers:
            for group in optimizer.param_groups:
                group["lr"] = group["peak_lr"] * rate_factor
            optimizer.step()
            optimizer.zero_grad()
        return tokens

    def _loss(self, batch: Batch) -> float:
        return float(functional.cross_entropy(self._model(batch), batch.labels, reduction="sum"))

    def _summary(self) -> str:
        self._model.eval()
        dev, position = self._job.dev, self._position
        steps = dev.steps(self._schedule.step_tokens, np.random.default_rng(0))
        with torch.no_grad(), self._autocast():
            loss = sum(self._loss(dev.batch(rows, self._device)) for rows in chain(*steps))
        return (
            f"{position.passes:.1f} passes in {position.seconds / 60:.1f} minutes, "
            f"dev loss {loss / dev.tokens_in_a_pass:.3f}"
        )

    def _autocast(self) -> torch.autocast:
        return torch.autocast(self._device.type, torch.bfloat16, self._dtype == torch.bfloat16)

    def _save(self, checkpoint: Path) -> None:
        state = {
            "position": asdict(self._position),
            "model": {name: each.data for name, each in _trainable(self._model)},
            "optimizers": [optimizer.state_dict() for optimizer in self._optimizers],
        }
        torch.save(state, staged := checkpoint.with_suffix(".new"))
        staged.replace(checkpoint)

    def _resume(self, checkpoint: Path | None, report: Callable[[str], None]) -> None:
        own = torch.load(checkpoint, "cpu") if checkpoint and checkpoint.exists() else None
        if state := self._processes.from_first(own):
            self._position = _Position(**state["position"])
            self._model.load_state_dict(state["model"], strict=False)
            for optimizer, saved in zip(self._optimizers, state["optimizers"], strict=True):
                optimizer.load_state_dict(saved)
            report(f"resuming after {self._position.steps} steps")


def loss_gradient(logits: Tensor, batch: Batch, smoothing: float) -> Tensor:
    """The gradient of smoothed cross-entropy. Autograd would take five passes over the logits."""
    gradient = logits.detach().softmax(-1).sub_(smoothing / logits.shape[1])
    gradient[torch.arange(len(gradient)), batch.labels] -= 1 - smoothing
    return gradient


def _dropout_rate(passes: float) -> float:
    """Dropout slows learning, so it rises only once the model begins to memorise the corpus."""
    return min(0.1 + 0.05 * max(int(passes) - 6, 0), 0.3)


def _fastest_dtype(device: torch.device) -> torch.dtype:
    """bf16 where the hardware has it. Emulated, it is far slower than float32."""
    if device.type == "cuda":
        has_bf16 = torch.cuda.is_bf16_supported(including_emulation=False)
    else:
        has_bf16 = any(map(torch.cpu.get_capabilities().get, ("avx512_bf16", "amx_bf16", "bf16")))
    return torch.bfloat16 if has_bf16 else torch.float32


def _trainable(model: nn.Module) -> list[tuple[str, nn.Parameter]]:
    return [(name, each) for name, each in model.named_parameters() if each.requires_grad]


def _optimizers(
    model: nn.Module, schedule: Schedule, dtype: torch.dtype
) -> tuple[torch.optim.Optimizer, ...]:
    """Muon for the matrices of linear layers, and AdamW for the rest."""
    linear = {id(module.weight) for module in model.modules() if isinstance(module, nn.Linear)}
    matrices, others = (
        [
            {"params": chosen, "peak_lr": schedule.learning_rate * factor, "lr": 0.0}
            for is_slow, factor in ((False, 1.0), (True, schedule.slow_factor))
            if (
                chosen := [
                    each
                    for name, each in _trainable(model)
                    if (id(each) in linear) == is_matrix
                    and name.startswith(schedule.slow_prefix) == is_slow
                ]
            )
        ]
        for is_matrix in (True, False)
    )
    adam = torch.optim.AdamW(others, betas=(0.9, 0.98), weight_decay=0.0, fused=True)
    return Muon(matrices, schedule.weight_decay, dtype), adam
