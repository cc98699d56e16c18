#!/usr/bin/env python3
"""Plays each level against the one below, with the shipped models, for docs/benchmarks.md.

python experiments/levels.py
Needs: cargo build --release
"""

import argparse
import json
import subprocess
from pathlib import Path

HERE = Path(__file__).resolve().parent
PRESETS = ["abapa", "awale", "awari"]
# Longer searches play fewer games.
GAMES = {1: 1000, 2: 1000, 3: 1000, 4: 1000, 5: 1000, 6: 600, 7: 400, 8: 300, 9: 200, 10: 100}


def score(awale: Path, rules: str, level: int, seed: int) -> str:
    below = f"builtin:level={level - 1}" if level > 1 else "random"
    options = f"--rules {rules} --games {GAMES[level]} --seed {seed + level} --json".split()
    printed = subprocess.check_output([awale, "eval", f"builtin:level={level}", below, *options])
    (result,) = json.loads(printed)
    low, high = (100 / (1 + 10 ** (-result[end] / 400)) for end in ("elo_low", "elo_high"))
    return f"{100 * result['score']:.0f} ± {(high - low) / 2:.0f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--awale", type=Path, default=HERE.parent / "target/release/awale")
    parser.add_argument("--seed", type=int, default=7000)
    args = parser.parse_args()

    print("| Level |", *(f"{level} |" for level in GAMES))
    print("|---" * (1 + len(GAMES)) + "|")
    print("| Games |", *(f"{games:,} |" for games in GAMES.values()))
    for rules in PRESETS:
        scores = (score(args.awale, rules, level, args.seed) for level in GAMES)
        print(f"| `{rules}`, % |", *(f"{cell} |" for cell in scores))


if __name__ == "__main__":
    main()
