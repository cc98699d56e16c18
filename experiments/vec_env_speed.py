"""Times `awale.VecEnv` against the Rust environment under it, on the same games, in CPU seconds.

python experiments/vec_env_speed.py
"""

import argparse
import json
import time
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

import awale
from awale._native import step_natively


def random_games(batch: int, steps: int) -> NDArray[np.int64]:
    """Legal actions, a row for each step."""
    env, rng = awale.VecEnv(batch), np.random.default_rng(0)
    step, actions = env.reset(), np.zeros((steps, batch), np.int64)
    for row in actions:
        row[:] = (rng.random((batch, 6)) + step.legal).argmax(axis=1)
        step = env.step(row)
    return actions


def step_from_python(actions: NDArray[np.int64]) -> None:
    """Holds each result until the next has come, as a learner does."""
    env = awale.VecEnv(actions.shape[1])
    for row in actions:
        _result = env.step(row)


def cpu_seconds(work: Callable[[], None]) -> float:
    began = time.process_time()
    work()
    return time.process_time() - began


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--batch", type=int, default=4096)
    parser.add_argument("--steps", type=int, default=1000)
    parser.add_argument("--timings", type=int, default=7, help="the best of these counts")
    args = parser.parse_args()

    actions = random_games(args.batch, args.steps)
    packed = actions.astype(np.uint8).tobytes()
    native, python = [], []
    for _ in range(args.timings):
        native.append(cpu_seconds(lambda: step_natively(args.batch, packed)))
        python.append(cpu_seconds(lambda: step_from_python(actions)))
    figures = {
        "native_steps_per_s": round(actions.size / min(native)),
        "python_steps_per_s": round(actions.size / min(python)),
        "slowdown": round(min(python) / min(native), 2),
    }
    print(json.dumps(figures, indent=2))


if __name__ == "__main__":
    main()
