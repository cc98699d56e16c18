"""Grids of training runs."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from awale import _native
from awale._training import StrPath
from awale._warning import warn


@dataclass(frozen=True)
class SweepResult:
    """What `awale sweep --json` prints. `points` and `runs` each suit `pandas.DataFrame`."""

    folder: Path
    rules: str
    anchor: str
    points: list[dict[str, Any]]
    runs: list[dict[str, Any]]


def sweep(
    file: StrPath, out: StrPath | None = None, *, threads: int | None = None, jobs: int = 1
) -> SweepResult:
    """Runs or resumes a sweep file on this machine, as `awale sweep` does.

    A run that fails draws a warning, and has its `error` in the result.
    """
    return result_of(*_native.run_sweep(file, out, threads, jobs, None))


def result_of(folder: Path, results: str) -> SweepResult:
    """Reads a sweep's JSON, and warns of each run that failed."""
    result = SweepResult(folder, **json.loads(results))
    for run in result.runs:
        if run["error"] is not None:
            warn(f"{run['point']}, seed {run['seed']} failed: {run['error']}", RuntimeWarning)
    return result
