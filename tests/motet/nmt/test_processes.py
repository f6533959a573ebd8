"""Run as a script under `torchrun`, this file is also each of the two processes."""

import subprocess
import sys

import torch

from motet.nmt.processes import Processes


def average_and_share():
    model = torch.nn.Linear(2, 1)
    with Processes.join() as processes:
        model(torch.tensor([[1.0, 10.0 * processes.rank]])).sum().backward()
        processes.average_gradients(model)
        message = processes.from_first(f"from {processes.rank}")
        sys.stdout.write(f"{model.weight.grad.tolist()} {message} {processes.share(5)}\n")


def test_each_process_has_its_own_rows_and_the_mean_gradient():
    torchrun = [sys.executable, "-m", "torch.distributed.run", "--nproc-per-node", "2"]
    torchrun += ["--standalone", "--local-addr", "127.0.0.1"]
    run = subprocess.run([*torchrun, __file__], capture_output=True, text=True, timeout=600)
    assert sorted(run.stdout.splitlines()) == [
        "[[1.0, 5.0]] from 0 [0 2 4]",
        "[[1.0, 5.0]] from 0 [1 3]",
    ], run.stderr


if __name__ == "__main__":
    average_and_share()
