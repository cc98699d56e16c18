#!/usr/bin/env python3
"""Rates finished runs in one tournament, and plots their strength against their training time.

python experiments/strength_by_time.py RUN...
Needs: cargo build --release; pip install matplotlib
"""

import argparse
import csv
import json
import subprocess
from pathlib import Path

import matplotlib.pyplot as plt

HERE = Path(__file__).resolve().parent
BASELINES = ["minimax:depth=8", "minimax:depth=4"]
SEARCHES = {100: "100 simulations a move", 0: "The bare network"}
TICKS = {1: "1 s", 10: "10 s", 60: "1 min", 600: "10 min", 3600: "1 h"}


def training_seconds(run: str) -> float:
    with Path(run, "metrics.csv").open(newline="") as file:
        return float(list(csv.DictReader(file))[-1]["seconds"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runs", nargs="+")
    parser.add_argument("--awale", type=Path, default=HERE.parent / "target/release/awale")
    parser.add_argument("--games", default="100", help="for each two players")
    parser.add_argument("--out", type=Path, default=HERE.parent / "docs/images/strength.png")
    args = parser.parse_args()

    runs = sorted(args.runs, key=training_seconds)
    players = BASELINES + [f"{run}:sims={sims}" for sims in SEARCHES for run in runs]
    options = ["--games", args.games, "--seed", "101", "--anchor", BASELINES[0], "--json"]
    printed = subprocess.check_output([args.awale, "tournament", *players, *options])
    ratings = {rating["player"]: rating for rating in json.loads(printed)}

    figure, axes = plt.subplots(figsize=(7.5, 4), layout="constrained")
    seconds = [training_seconds(run) for run in runs]
    for sims, label in SEARCHES.items():
        rated = [ratings[f"{run}:sims={sims}"] for run in runs]
        elo, low, high = ([r[key] for r in rated] for key in ("elo", "elo_low", "elo_high"))
        axes.plot(seconds, elo, "o-", label=label)
        axes.fill_between(seconds, low, high, alpha=0.2)
    for baseline in BASELINES:
        level = ratings[baseline]["elo"]
        axes.axhline(level, color="grey", linestyle="--", linewidth=1)
        axes.text(seconds[-1], level - 20, baseline, color="dimgrey", ha="right", va="top")
    axes.set_xscale("log")
    shown = {at: text for at, text in TICKS.items() if seconds[0] / 2 < at < seconds[-1] * 2}
    axes.set_xticks(list(shown), list(shown.values()))
    axes.minorticks_off()
    axes.set(xlabel="Training from nothing, on two cores", ylabel="Elo, with its 95% interval")
    axes.legend(loc="upper left", frameon=False)
    figure.savefig(args.out, dpi=110)


if __name__ == "__main__":
    main()
