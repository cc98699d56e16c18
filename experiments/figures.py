#!/usr/bin/env python3
"""Measures the manual's figures on this machine, which should be doing nothing else.

python experiments/figures.py --earlier BINARY [--aalina COMMAND] [PART]...
Needs: cargo build --release; pip install . --group dev mctx; gcc

It prints each command and its results, and draws the manual's plots again. Runs and tables are kept
in --out, so a part can be measured alone. Delete that folder after a change to the trainer.
"""

import argparse
import json
import shlex
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

HERE = Path(__file__).resolve().parent
AWALE = HERE.parent / "target/release/awale"
# No tuning used these.
SEED = "--seed 101"
ABAPA = "--set rules.preset=abapa --set seed=7"
PRESETS = ["abapa", "awale", "awari"]
VARIANTS = ["max_capture_pits=5", "over_limit=none"]


def run(*command: str | Path) -> None:
    print(f"\n$ {shlex.join(map(str, command))}", flush=True)
    subprocess.run(command, check=True, cwd=ARGS.out)


def awale(line: str, *more: str) -> None:
    run(AWALE, *line.split(), *more)


def script(name: str, *arguments: str | Path) -> None:
    run(sys.executable, HERE / name, *arguments)


def train(folder: str, line: str) -> None:
    awale(f"train {line} --set evaluation.final_games=0 --resume --out {folder}")


def speed() -> None:
    script("speed.py", "--earlier", ARGS.earlier)


def runs() -> None:
    script("whole_runs.py", "--earlier", ARGS.earlier)


def quick() -> None:
    train("quick", "quick")
    awale(f"eval quick minimax:depth=8 --games 200 {SEED}")
    awale(f"eval quick:sims=0 minimax:depth=4 minimax:depth=8 --games 1000 {SEED}")


def strength() -> None:
    lengths = ["sprint --set iterations=15", "sprint", "quick", "abapa --set iterations=200"]
    folders = [f"length-{place}" for place in range(len(lengths))]
    for folder, config in zip(folders, lengths, strict=True):
        train(folder, f"{config} {ABAPA} --set evaluation.every=0")
    script("strength_by_time.py", *folders)


def player() -> None:
    earlier = f"uci:cmd={shlex.quote(str(ARGS.earlier))} uci builtin --rules abapa,ms=10"
    awale(f"eval builtin:ms=10 --rules abapa --games 300 {SEED}", earlier)
    plain = "builtin:ms=5,sims=1000000000"
    awale(f"eval builtin:ms=5 {plain} --rules abapa --sprt 0,30 {SEED}")


def mean_lead(name: str) -> float:
    """The winner's, in games against `minimax:depth=2` that are played out."""
    rules = "--rules abapa:stop_at_majority=false"
    awale(f"eval {name} minimax:depth=2 {rules} --games 200 --ogn leads.ogn {SEED}")
    games = json.loads(subprocess.check_output([AWALE, "replay", ARGS.out / "leads.ogn", "--json"]))
    stores = [game["fen"].split("-")[12:14] for game in games]
    return sum(abs(int(south) - int(north)) for south, north in stores) / len(stores)


def models() -> None:
    for rules in PRESETS + [f"awale:{option}" for option in VARIANTS]:
        awale(f"eval builtin:sims=0 minimax:depth=8 --rules {rules} --games 1000 {SEED}")
    for option in VARIANTS:
        train(option, f"quick --set network.start_from=builtin --set rules.{option}")
        awale(f"eval ./{option}:sims=32 builtin:sims=32 --games 2000 {SEED}")
    for name in ("builtin", "minimax:depth=8"):
        print(f"Mean lead of {name}: {mean_lead(name):.1f}")
    for rules, seeds in (("awale", 15), ("awari", 20)):
        awale(f"solve --seeds {seeds} --rules {rules} --out {rules}-{seeds}.table")
        for simulations in (0, 800):
            table = f"--table {rules}-{seeds}.table --positions 20000"
            awale(f"accuracy builtin:sims={simulations} {table} {SEED}")


def aalina() -> None:
    for ours, theirs in ((50, 50), (2, 200)):
        engine = f"uci:cmd={ARGS.aalina},ms={theirs}"
        options = f"--rules abapa --games 200 --ogn aalina-{theirs}.ogn {SEED}"
        awale(f"eval builtin:ms={ours} {options}", engine)


def tables() -> None:
    train("quick", "quick")
    awale("solve --seeds 15 --out awale-15.table")
    for name in ("minimax:depth=8", "quick:sims=0", "quick:sims=800"):
        awale(f"accuracy {name} --table awale-15.table")
    awale("solve --seeds 15 --rules awari --out awari.table")
    awale("sweep --out end-games", str(HERE / "end-games-sweep.toml"))
    for folder in sorted(ARGS.out.glob("end-games/*/seed-*")):
        players = f"{folder.relative_to(ARGS.out)}:sims=32", "minimax:depth=6"
        awale(f"eval --games 300 {SEED}", *(f"{name},table=awari.table" for name in players))


def solver() -> None:
    manifest = HERE.parent / "Cargo.toml"
    example = ["--release", "-p", "awale-table", "--example", "benchmark"]
    for case in (["15", "awari"], ["15", "awale"], ["20", "awale"]):
        run("cargo", "run", "--manifest-path", manifest, *example, "--", *case)


def c() -> None:
    script("c_agent.py", "builtin")
    train("quick-abapa", f"quick {ABAPA}")
    script("codingame.py", "quick-abapa")


def python() -> None:
    script("vec_env_speed.py")
    script("own_network.py", "--earlier", ARGS.earlier)
    script("self_play_scaling.py")
    script("ray_costs.py")


PARTS: dict[str, Callable[[], None]] = {
    **{part.__name__: part for part in (speed, runs, quick, strength, player, models, aalina)},
    **{part.__name__: part for part in (tables, solver, c, python)},
    "levels": lambda: script("levels.py"),
    "ablations": lambda: script("ablate.py"),
    "symptoms": lambda: script("symptoms.py"),
    "notebooks": lambda: script("run_notebooks.py"),
}


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="|".join(PARTS), help="by default all")
    parser.add_argument("--earlier", type=Path, required=True, help="the binary of commit 83ffecf")
    parser.add_argument("--aalina", help="the whole path of a script that starts Aalina")
    parser.add_argument("--out", type=Path, default=Path("runs/figures"))
    args = parser.parse_args()
    if unknown := set(args.parts) - set(PARTS):
        parser.error(f"unknown parts: {', '.join(sorted(unknown))}")
    if "aalina" in args.parts and not args.aalina:
        parser.error("the part aalina needs --aalina")
    args.parts = args.parts or [name for name in PARTS if args.aalina or name != "aalina"]
    args.earlier = args.earlier.resolve()
    return args


if __name__ == "__main__":
    ARGS = parse_arguments()
    ARGS.out.mkdir(parents=True, exist_ok=True)
    for name in ARGS.parts:
        print(f"\n== {name}", flush=True)
        PARTS[name]()
