"""Grids of training runs."""

import json
import warnings
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from awale import _native
from awale._training import StrPath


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
    with closing(_native.Sweep(file, out)) as opened:
        return conclude(opened, opened.train(jobs, threads), threads)


def conclude(opened: _native.Sweep, failures: dict[int, str], threads: int | None) -> SweepResult:
    """Rates the runs that are done, and writes the tables and the report."""
    result = SweepResult(opened.folder, **json.loads(opened.conclude(failures, threads)))
    for run in result.runs:
        if run["error"] is not None:
            message = f"{run['point']}, seed {run['seed']} failed: {run['error']}"
            warnings.warn(message, RuntimeWarning, stacklevel=3)
    return result
