#!/usr/bin/env python3
"""Times `awale bench` beside the peers of peers.py, on one core and in one run.

Needs: cargo build --release; pip install open-spiel jax mctx
"""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent


def figures(*command: str | Path, **environment: str) -> dict[str, float]:
    """The JSON that a command prints."""
    printed = subprocess.check_output(command, env=os.environ | environment)
    parsed: dict[str, float] = json.loads(printed)
    return parsed


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--awale", type=Path, default=HERE.parent / "target/release/awale")
    bench = (parser.parse_args().awale, "bench", "--json", "--threads")

    peers = figures(sys.executable, HERE / "peers.py")
    one, two = figures(*bench, "1"), figures(*bench, "2")
    sims, mctx = "selfplay_sims_per_s", peers["mctx_sims_per_s"]
    rows = [
        ("Environment steps, against JAX", one["env_steps_per_s"], peers["jax_env_steps_per_s"]),
        (f"Self-play simulations ({one['simd']}), against mctx", one[sims], mctx),
        ("Self-play simulations, two threads against one", two[sims], one[sims]),
    ]
    for simd in {"avx512": ["avx2", "portable"]}.get(str(one["simd"]), ["portable"]):
        forced = figures(*bench, "1", AWALE_SIMD=simd)
        rows.append((f"Self-play simulations ({simd}), against mctx", forced[sims], mctx))

    print("| Million a second | Ours | Theirs | Ratio |\n|---|---|---|---|")
    for name, ours, theirs in rows:
        print(f"| {name} | {ours / 1e6:.2f} | {theirs / 1e6:.2f} | {ours / theirs:.1f} |")
    print(f"\nOne thread: {json.dumps(one)}")


if __name__ == "__main__":
    main()
