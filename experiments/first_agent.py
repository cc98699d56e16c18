#!/usr/bin/env python3
"""Times a newcomer's way from a wheel to a page to play on, in a new environment without Rust.

python experiments/first_agent.py WHEEL
Needs: pip install maturin; maturin build --release --out dist
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

TARGET_SECONDS = 60


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wheel", type=Path)
    wheel = parser.parse_args().wheel.resolve()
    with tempfile.TemporaryDirectory() as folder:
        venv = Path(folder, "venv")
        programs = venv / ("Scripts" if os.name == "nt" else "bin")
        # With nothing else on the PATH, no compiler can be found.
        environment = os.environ | {"PATH": str(programs), "PYTHONPATH": ""}
        pip, awale = programs / "pip", programs / "awale"
        steps: dict[str, list[str | Path]] = {
            "environment": [sys.executable, "-m", "venv", venv],
            "install": [pip, "install", "--quiet", "--no-cache-dir", wheel],
            "train": [awale, "train", "quick"],
            "export": [awale, "export", "runs/quick", "--format", "web", "--out", "awale.html"],
        }
        seconds = {}
        for name, command in steps.items():
            began = time.monotonic()
            subprocess.run(command, cwd=folder, env=environment, check=True)
            seconds[name] = time.monotonic() - began
    print(", ".join(f"{name} {spent:.1f} s" for name, spent in seconds.items()))
    whole = sum(seconds.values())
    print(f"{whole:.1f} s in all, and {whole - seconds['environment']:.1f} s", end=" ")
    print(f"once the environment is there, against a target of {TARGET_SECONDS} s")


if __name__ == "__main__":
    main()
