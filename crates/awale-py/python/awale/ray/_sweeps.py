"""A sweep whose runs are trained on the cluster, in turns, and rated here."""

import logging
import operator
import tempfile
import time
from collections import Counter, deque
from functools import partial
from pathlib import Path
from typing import Any

import ray
from ray.exceptions import RayError

from awale import _native
from awale._sweeps import SweepResult, result_of
from awale._training import StrPath
from awale._warning import warn
from awale.ray import _cluster, _folders

_log = logging.getLogger("awale.ray")
# How often a waiting sweep looks for nodes that have joined.
_POLL_SECONDS = 5.0


def sweep(
    file: StrPath,
    out: StrPath | None = None,
    *,
    cpus_per_run: int = 1,
    sync_seconds: float = 60.0,
    wait_seconds: float = 0.0,
    threads: int | None = None,
    address: str | None = None,
) -> SweepResult:
    """The same as `awale.sweep`, with as many runs at once as the cluster has room for.

    A run's folder comes back to this machine about every `sync_seconds`, so a lost worker or a
    Ctrl-C costs no more than that. `threads` are this machine's, for the rating.

    If no node has `cpus_per_run` CPUs, it asks for one and waits up to `wait_seconds`, which may be
    `math.inf`, for an autoscaler to add it.
    """
    if not 1 <= operator.index(cpus_per_run) <= 1024:
        raise ValueError(f"`cpus_per_run` must be from 1 to 1024, not {cpus_per_run}")
    if not sync_seconds >= 0:
        raise ValueError(f"`sync_seconds` must be 0 or more, not {sync_seconds}")
    if not wait_seconds >= 0:
        raise ValueError(f"`wait_seconds` must be 0 or more, not {wait_seconds}")
    if threads is not None and not 1 <= operator.index(threads) <= 1024:
        raise ValueError(f"`threads` must be from 1 to 1024, not {threads}")
    _cluster.connect(address)
    train = partial(_train, cpus=cpus_per_run, seconds=sync_seconds, patience=wait_seconds)
    return result_of(*_native.run_sweep(file, out, threads, 1, train))


def _train(
    runs: list[_native.SweepRun], cpus: int, seconds: float, patience: float
) -> dict[int, str]:
    """Trains the runs that are not done, and returns why any failed."""
    folders = [run.folder.resolve() for run in runs]
    for folder in folders:
        _folders.recover(folder)
    waiting = deque(run for run in range(len(runs)) if not runs[run].is_done())
    losses: Counter[int] = Counter()
    running: dict[Any, tuple[int, _folders.Snapshot]] = {}
    failures = {}
    origin = (_native.__version__, _cluster.caller_folder())
    last_fit = time.monotonic()
    while waiting or running:
        sizes = [int(node.get("CPU", 0)) for node in _cluster.nodes()]
        # With no CPU at all, an autoscaler may be about to add some.
        if not 0 < (largest := max(sizes, default=0)) < cpus:
            last_fit = time.monotonic()
        elif time.monotonic() - last_fit >= patience:
            # No node can be running these. Left in the queue, they would go on asking for one.
            for task in running:
                ray.cancel(task)
            raise ValueError(
                f"no node has {cpus} CPUs: lower `cpus_per_run` to {largest}, "
                "or raise `wait_seconds` if an autoscaler will add one"
            )
        # Only what can start soon is sent, because each task carries a folder. The one more is what
        # an autoscaler sees waiting.
        room = sum(size // cpus for size in sizes) + 1
        for _ in range(min(len(waiting), room - len(running))):
            config = runs[run := waiting.popleft()].config
            try:
                snapshot = _folders.pack(folders[run])
            except OSError as error:
                failures[run] = str(error)
                continue
            turn = _cluster.job(take_turn, cpus, _native.memory_needed(config, cpus)[0])
            task = turn.remote(*origin, config, snapshot, seconds, cpus)
            running[task] = run, snapshot
        for task in ray.wait(list(running), timeout=_POLL_SECONDS)[0]:
            run, sent = running.pop(task)
            folder = folders[run]
            try:
                if _collect(task, folder, sent) and not runs[run].is_done():
                    waiting.appendleft(run)
                else:
                    _log.info("%s is done", folder)
                losses[run] = 0
            except (RayError, OSError) as error:
                losses[run] += 1
                if _cluster.was_lost(error) and losses[run] <= _cluster.RETRIES:
                    waiting.appendleft(run)
                    continue
                failures[run] = _cluster.reason(error)
                _log.info("%s failed: %s", folder, failures[run])
    return failures


def _collect(task: Any, folder: Path, sent: _folders.Snapshot) -> bool:
    """Stores what a turn did, and says whether it did anything."""
    snapshot, notes = ray.get(task)
    if snapshot is not None:
        notes += _folders.update(folder, sent, snapshot)
    for note in notes:
        warn(f"{folder}: {note}")
    return snapshot is not None


def take_turn(
    version: str,
    folder: str | None,
    config: str,
    snapshot: _folders.Snapshot,
    seconds: float,
    threads: int,
) -> tuple[_folders.Snapshot | None, list[str]]:
    """On a worker: the folder after about `seconds` more of training, unless none was left, and
    what the user should be told.
    """
    with (
        _cluster.on_worker(version, folder),
        tempfile.TemporaryDirectory(prefix="awale-") as scratch,
    ):
        _folders.unpack(snapshot, Path(scratch))
        notes = _native.advance(config, scratch, seconds, threads)
        after = _folders.pack(Path(scratch))
    return None if after == snapshot else after, [note.replace(scratch, ".") for note in notes]
