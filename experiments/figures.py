#!/usr/bin/env python3
"""Measures the figures of docs/benchmarks.md on this machine, which should be doing nothing else.

python experiments/figures.py [--aalina COMMAND] [PART]...
Needs: cargo build --release; pip install open-spiel jax mctx; gcc

Runs and tables are kept in --out. Delete that folder after a change to the trainer.
"""

import argparse
import csv
import shlex
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

HERE = Path(__file__).resolve().parent
AWALE = HERE.parent / "target/release/awale"
# No tuning used these.
SEED = "--seed 101"
PRESETS = ["abapa", "awale", "awari"]


def run(*command: str | Path) -> None:
    print(f"\n$ {shlex.join(map(str, command))}", flush=True)
    subprocess.run(command, check=True, cwd=ARGS.out)


def awale(line: str, *more: str) -> None:
    run(AWALE, *line.split(), *more)


def script(name: str, *arguments: str | Path) -> None:
    run(sys.executable, HERE / name, *arguments)


def train(folder: str, line: str) -> None:
    awale(f"train {line} --set evaluation.final_games=0 --resume --out {folder}")


def training() -> None:
    for config in ("sprint", "quick"):
        train(config, config)
    awale(f"eval quick minimax:depth=8 --games 200 {SEED}")
    for agent in ("sprint", "quick"):
        awale(f"eval {agent}:sims=0 minimax:depth=8 --games 1000 {SEED}")
        awale(f"eval {agent}:sims=32 builtin:sims=32 --games 1000 {SEED}")
    train("house", "quick --set network.start_from=builtin --set rules.over_limit=none")
    awale(f"eval house:sims=32 builtin:sims=32 --games 2000 {SEED}")


def distilling() -> None:
    noisy = "builtin:sims=4 --set noise=4 --set prior_weight=1 --set td_lambda=0.75"
    teachers = {"noisy": noisy, "clean": "builtin"}
    for name, teacher in teachers.items():
        awale(f"self-play {teacher} --games 40000 --out {name}.safetensors {SEED}")
    for seed in (111, 112, 113):
        small = f"quick --set network.hidden=64,32 --set evaluation.every=0 --set seed={seed}"
        train(f"alone-{seed}", small)
        with (ARGS.out / f"alone-{seed}/metrics.csv").open(newline="") as file:
            samples = int(list(csv.DictReader(file))[-1]["samples"])
        for name in teachers:
            data = f"--set learner.data={name}.safetensors --set self_play.games=0"
            # So many iterations make no more steps than self-play did.
            train(f"{name}-{seed}", f"{small} {data} --set iterations={samples // 20_000}")
            awale(f"eval {name}-{seed}:sims=32 alone-{seed}:sims=32 --games 2000 {SEED}")


def models() -> None:
    for rules in PRESETS:
        awale(f"eval builtin:sims=0 minimax:depth=8 --rules {rules} --games 1000 {SEED}")
    awale(f"eval builtin minimax:depth=2 --rules abapa:stop_at_majority=false --games 200 {SEED}")
    for rules, seeds in (("awale", 15), ("awari", 20)):
        awale(f"solve --seeds {seeds} --rules {rules} --out {rules}.table")
        for player in ("builtin:sims=0", "builtin"):
            awale(f"accuracy {player} --table {rules}.table --positions 20000 {SEED}")


def threads() -> None:
    for count in (1, 2) * 3:
        awale(f"analyze builtin:ms=1000,threads={count} --moves FfBe")
    for player in ("builtin:ms=3,threads=2", "builtin:ms=6"):
        awale(f"eval {player} builtin:ms=3 --rules abapa --games 400 {SEED}")


def aalina() -> None:
    for ours, theirs in ((50, 50), (2, 50)):
        engine = f"uci:cmd={ARGS.aalina},ms={theirs}"
        awale(f"eval builtin:ms={ours} --rules abapa --games 100 {SEED}", engine)


def codingame() -> None:
    train("bot", "quick --set rules.preset=abapa --set seed=7")
    script("codingame.py", "bot")


def ablations() -> None:
    for name in ("search", "network", "learner", "self-play"):
        awale(f"sweep --jobs 2 --out {name}", str(HERE / f"ablations/{name}.toml"))


PARTS: dict[str, Callable[[], None]] = {
    "speed": lambda: script("speed.py"),
    "levels": lambda: script("levels.py"),
    **{part.__name__: part for part in (training, distilling, models, threads)},
    **{part.__name__: part for part in (aalina, codingame, ablations)},
}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="|".join(PARTS), help="by default all")
    parser.add_argument("--aalina", help="the whole path of a script that starts Aalina")
    parser.add_argument("--out", type=Path, default=Path("runs/figures"))
    args = parser.parse_args()
    if unknown := set(args.parts) - set(PARTS):
        parser.error(f"unknown parts: {', '.join(sorted(unknown))}")
    if "aalina" in args.parts and not args.aalina:
        parser.error("the part aalina needs --aalina")
    args.parts = args.parts or [name for name in PARTS if args.aalina or name != "aalina"]
    return args


if __name__ == "__main__":
    ARGS = parse_arguments()
    ARGS.out.mkdir(parents=True, exist_ok=True)
    for name in ARGS.parts:
        print(f"\n== {name}", flush=True)
        PARTS[name]()
