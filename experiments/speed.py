#!/usr/bin/env python3
"""Times `awale bench` beside the peers of peers.py, on one core and in turn.

python experiments/speed.py
Needs: cargo build --release; pip install open-spiel jax mctx
"""

import argparse
import json
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
FIGURES = {
    "env_steps_per_s": "Environment steps",
    "selfplay_sims_per_s": "Self-play simulations",
    "trained_selfplay_sims_per_s": "The same, with the shipped model",
    "network_evals_per_s": "Network evaluations",
    "train_samples_per_s": "Samples learnt",
    "minimax_nodes_per_s": "Minimax nodes",
}
PEERS = {"env_steps_per_s": "jax_env_steps_per_s", "selfplay_sims_per_s": "mctx_sims_per_s"}

Figures = dict[str, float]


def figures(*command: str | Path) -> Figures:
    """The rates in the JSON that a command prints."""
    printed = subprocess.check_output(command)
    return {name: rate for name, rate in json.loads(printed).items() if name.endswith("_per_s")}


def ratio(ours: float, theirs: float | None) -> str:
    return "" if theirs is None else f"{ours / theirs:.2f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--awale", type=Path, default=HERE.parent / "target/release/awale")
    parser.add_argument("--turns", type=int, default=2, help="each figure is the best of so many")
    args = parser.parse_args()

    def bench(threads: int) -> Figures:
        return figures(args.awale, "bench", "--json", "--threads", str(threads))

    best: dict[str, Figures] = {"peers": {}, "one": {}, "two": {}}
    for _ in range(args.turns):
        turn = {
            "peers": figures(sys.executable, HERE / "peers.py"),
            "one": bench(1),
            "two": bench(2),
        }
        for side, rates in turn.items():
            best[side] = {name: max(rate, best[side].get(name, 0)) for name, rate in rates.items()}

    print("| On one core | Million a second | Over the peer | Two threads |")
    print("|---|---|---|---|")
    for name, label in FIGURES.items():
        ours, peer = best["one"][name], best["peers"].get(PEERS.get(name, ""))
        ratios = [ratio(ours, peer), ratio(best["two"][name], ours)]
        print(f"| {label} | {ours / 1e6:.2f} | {' | '.join(ratios)} |")
    print(f"\nThe peers: {json.dumps(best['peers'])}")


if __name__ == "__main__":
    main()
