#!/usr/bin/env python3
"""Times whole runs beside an earlier binary's and on more threads, and plays the models off.

python experiments/whole_runs.py --earlier BINARY [quick] [longer] [threads] [chain] [memory]
Needs: cargo build --release
AWALE_SIMD applies to both binaries, so it must be a name that both know, such as avx2.
"""

import argparse
import csv
import json
import os
import statistics
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
# As the quick config has it.
REUSE = 1.4


@dataclass
class Run:
    folder: Path
    seconds: float
    cpu_seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.megabytes:.0f} MB"


def train(binary: Path, parent: Path, config: str, threads: int, *changes: str) -> Run:
    """Times the whole command, with its evaluations, its saving and its closing table."""
    folder = Path(tempfile.mkdtemp(dir=parent))
    options = ["--threads", str(threads), *(f"--set={change}" for change in changes)]
    command: list[str | Path] = [binary, "train", config, "--out", folder, *options]
    began = time.monotonic()
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if status != 0:
        raise subprocess.CalledProcessError(os.waitstatus_to_exitcode(status), command)
    seconds = time.monotonic() - began
    return Run(folder, seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1000)


def column(run: Run, name: str) -> list[float]:
    with (run.folder / "metrics.csv").open(newline="") as file:
        return [float(row[name]) for row in csv.DictReader(file)]


def train_for(binary: Path, parent: Path, seconds: float, *changes: str) -> Run:
    timed = ["learner.schedule=timed", "iterations=100000", f"max_seconds={seconds}"]
    return train(binary, parent, "quick", 2, *changes, *timed, "evaluation.final_games=0")


def play(binary: Path, models: list[Path], simulations: int, games: int, seed: int) -> None:
    players = [f"{model}:sims={simulations}" for model in models]
    options = ["--games", str(games), "--seed", str(seed), "--json"]
    [match] = json.loads(subprocess.check_output([binary, "eval", *players, *options]))
    result = "{elo:+.0f} Elo, {elo_low:+.0f} to {elo_high:+.0f}".format(**match)
    print(f"  {games} games at {simulations} simulations: {result}", flush=True)


def quick(args: argparse.Namespace, parent: Path) -> None:
    """Each binary's own quick config, and then ours for as long as the earlier one trained."""
    for seed in args.seeds:
        changes = ["rules.preset=abapa", f"seed={seed}"]
        earlier = train(args.earlier, parent, "quick", 2, *changes)
        if seed == args.seeds[0]:
            print(f"quick: {train(args.awale, parent, 'quick', 2, *changes)}; earlier {earlier}")
        seconds = column(earlier, "seconds")[-1]
        ours = train_for(args.awale, parent, seconds, *changes)
        print(f"Seed {seed}, {seconds:.0f} s each, against the earlier:")
        play(args.awale, [ours.folder, earlier.folder], 32, 2000, seed)
        play(args.awale, [ours.folder, earlier.folder], 400, 400, seed)


def longer(args: argparse.Namespace, parent: Path) -> None:
    """Ours for ten times as long as the earlier quick config, against the earlier shipped model."""
    changes, shipped = ["rules.preset=abapa", f"seed={args.seeds[0]}"], parent / "m.safetensors"
    export = ["export", "builtin", "--rules", "abapa", "--format", "safetensors", "--out"]
    subprocess.run([args.earlier, *export, shipped], check=True)
    seconds = 10 * column(train(args.earlier, parent, "quick", 2, *changes), "seconds")[-1]
    ours = train_for(args.awale, parent, seconds, *changes)
    print(f"{seconds:.0f} s, against the earlier shipped model:")
    play(args.awale, [ours.folder, shipped], 400, 600, args.seeds[0])


def threads(args: argparse.Namespace, parent: Path) -> None:
    for changes in [["iterations=50"], ["iterations=4", "learner.reuse=40"]]:
        changes.append("evaluation.final_games=0")
        one, two = (train(args.awale, parent, "quick", count, *changes) for count in (1, 2))
        # While one of two cores idles, the other does serial work. More cores would show more.
        serial = (2 * two.seconds - two.cpu_seconds) / two.cpu_seconds
        print(f"quick, {' '.join(changes)}: one thread {one}; two {two}; ", end="")
        print(f"{one.seconds / two.seconds:.2f}; {serial:.1%} of the work is serial")


def chain(args: argparse.Namespace, parent: Path) -> None:
    """Bounds the work that no number of cores could share: the learner's steps follow each other.

    A step of 256 samples on one thread is one shard and every update. With cores to spare, a step
    of 2,048 takes no longer than that.
    """
    common = ["iterations=30", "evaluation.final_games=0"]
    whole = train(args.awale, parent, "quick", 1, *common)
    one_shard = train(args.awale, parent, "quick", 1, *common, "learner.batch_size=256")
    step = 256 / statistics.median(column(one_shard, "train_samples_per_s"))
    steps = REUSE * column(whole, "samples")[-1] / 2048
    print(f"quick: the chain of steps is at most {steps * step / whole.seconds:.1%} of the work")


def memory(args: argparse.Namespace, parent: Path) -> None:
    """The window fills before the thirtieth iteration."""
    changes = ["replay.max_samples=60000", "evaluation.every=0", "evaluation.final_games=0"]
    for iterations in (30, 300):
        run = train(args.awale, parent, "smoke", 2, *changes, f"iterations={iterations}")
        clock = column(run, "seconds")
        print(f"smoke, {iterations} iterations: {run}; ", end="")
        print(f"{(clock[-1] - clock[-11]) / 10:.3f} s for each of the last ten")


def main() -> None:
    parts = {part.__name__: part for part in (quick, longer, threads, chain, memory)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="|".join(parts), help="by default all")
    parser.add_argument("--awale", type=Path, default=HERE.parent / "target/release/awale")
    parser.add_argument("--earlier", type=Path, required=True, help="another build of awale")
    parser.add_argument("--seeds", type=int, nargs="+", default=[101, 102, 103])
    args = parser.parse_args()
    if unknown := set(args.parts) - set(parts):
        parser.error(f"unknown parts: {', '.join(sorted(unknown))}")
    with tempfile.TemporaryDirectory() as parent:
        for name in args.parts or parts:
            parts[name](args, Path(parent))


if __name__ == "__main__":
    main()
