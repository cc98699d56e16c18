#!/usr/bin/env python3
"""Times `awale.self_play` with networks in Python, on one core and in CPU seconds.

python experiments/own_network.py --earlier path/to/the/first/awale
Needs: pip install . open-spiel jax mctx
"""

import argparse
import json
import resource
import subprocess
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

# It pins this process, and so its children, to one core.
import peers  # isort: skip

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array
from self_play_scaling import SIMULATIONS, timed, trivial

import awale


@jax.jit
def peers_network(weights: list[Array], board: Array, _legal: Array) -> tuple[Array, Array]:
    logits, value = peers.network(weights, board.astype(jnp.int8))
    return jax.nn.softmax(logits), value


def rate(network: awale.Network, games: int) -> float:
    """Simulations a second. A proof ends a search early, so a proven position counts for none."""
    seconds, data = timed(network, games)
    return SIMULATIONS * int(np.count_nonzero(data.search_value % 1)) / seconds


def bench_rate(binary: Path) -> float:
    """Its own figure, with the wall clock's share that went to other programs taken out."""
    began, before = time.monotonic(), resource.getrusage(resource.RUSAGE_CHILDREN)
    printed = subprocess.check_output([binary, "bench", "--json", "--threads", "1"])
    wall, after = time.monotonic() - began, resource.getrusage(resource.RUSAGE_CHILDREN)
    cpu = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
    return float(json.loads(printed)["selfplay_sims_per_s"]) * wall / cpu


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--earlier", type=Path, required=True, help="another build of awale")
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument("--turns", type=int, default=3, help="each figure is the best of so many")
    args = parser.parse_args()

    in_jax = awale.Network(partial(peers_network, peers.random_weights()))
    data = timed(in_jax, 256)[1]  # Compiles it for each size of batch.
    board, legal = data.board[:256], data.legal[:256]
    timings: dict[str, Callable[[], float]] = {
        "trivial": lambda: rate(awale.Network(trivial), args.games),
        "bench": lambda: bench_rate(args.earlier),
        "JAX": lambda: rate(in_jax, args.games),
        "its calls alone": lambda: peers.rate(lambda: in_jax.predict(board, legal), 256, 0.5),
        "mctx": lambda: peers.mctx_gumbel(simulations=SIMULATIONS),
    }
    turns = [{name: timing() for name, timing in timings.items()} for _ in range(args.turns)]
    for pair in (("trivial", "bench"), ("JAX", "mctx"), ("its calls alone", "mctx")):
        ours, theirs = (max(turn[name] for turn in turns) / 1e6 for name in pair)
        print(f"{pair[0]}: {ours:.2f} million a second, ", end="")
        print(f"{ours / theirs:.2f} times the {theirs:.2f} of {pair[1]}")


if __name__ == "__main__":
    main()
