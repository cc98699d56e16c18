#!/usr/bin/env python3
"""Trains a healthy run and one for each mistake of docs/not-learning.md, and draws their curves.

python experiments/symptoms.py
Needs: cargo build --release; pip install matplotlib
"""

import argparse
import csv
import subprocess
from pathlib import Path

import matplotlib.pyplot as plt

HERE = Path(__file__).resolve().parent
COMMON = ["evaluation.every=10", "evaluation.games=400"]
HEALTHY = "Healthy"
MISTAKES = {
    "Rate too high": ["learner.learning_rate=0.5"],
    "Rate too low": ["learner.learning_rate=0.0003"],
    "Too few games": ["self_play.games=8", "learner.reuse=30", "replay.fraction=0"],
    "No variety": ["self_play.opening_plies=0", "search.prior_weight=1", "search.value_scale=10"],
    "Blind to results": ["self_play.td_lambda=0"],
    "Too little search": ["search.algorithm=puct", "search.simulations=2"],
    "Network too small": ["network.hidden=16"],
    "Strong start": ["network.start_from=builtin", "learner.learning_rate=0.01"],
}
COLUMNS = ["elo", "policy_entropy", "value_loss"]

Curves = dict[str, dict[int, float]]


def train(awale: Path, folder: Path, changes: list[str]) -> Curves:
    """Each column's values by iteration. It prints what the run warned of."""
    options = [f"--set={change}" for change in COMMON + changes]
    command: list[str | Path] = [awale, "train", "sprint", "--resume", "--out", folder, *options]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    for line in done.stderr.splitlines():
        if line.startswith("warning"):
            print(line)
    with (folder / "metrics.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    return {
        name: {int(row["iteration"]): float(row[name]) for row in rows if row[name]}
        for name in rows[0]
    }


def plot(runs: dict[str, Curves], out: Path) -> None:
    figure, grid = plt.subplots(
        len(COLUMNS),
        len(MISTAKES),
        figsize=(12, 4.6),
        sharex=True,
        sharey="row",
        layout="constrained",
    )
    for column, row in zip(COLUMNS, grid, strict=True):
        row[0].set_ylabel(column)
        for mistake, axes in zip(MISTAKES, row, strict=True):
            for name, colour in ((HEALTHY, "darkgrey"), (mistake, "tab:red")):
                curve = runs[name][column]
                axes.plot(list(curve), list(curve.values()), color=colour)
            axes.grid(alpha=0.3)
    for mistake, axes in zip(MISTAKES, grid[0], strict=True):
        axes.set_title(mistake, fontsize=11)
    figure.supxlabel("Iteration. The healthy run is in grey", fontsize=10)
    figure.savefig(out, dpi=90)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--awale", type=Path, default=HERE.parent / "target/release/awale")
    parser.add_argument("--runs", type=Path, default=Path("runs/symptoms"))
    parser.add_argument("--out", type=Path, default=HERE.parent / "docs/images/symptoms.png")
    args = parser.parse_args()

    runs = {}
    for name in [HEALTHY, *MISTAKES]:
        changes = MISTAKES.get(name, [])
        print(f"{name}:")
        runs[name] = train(args.awale, args.runs / name.lower().replace(" ", "-"), changes)
        for column in [*COLUMNS, "policy_loss", "score/minimax:depth=4", "south_wins", "draws"]:
            first, *_, last = runs[name][column].values()
            print(f"  {column}: from {first:.2f} to {last:.2f}")
    plot(runs, args.out)


if __name__ == "__main__":
    main()
