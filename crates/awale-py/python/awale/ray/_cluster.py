"""What every task needs of the cluster.

Tasks that nobody will collect are left to end, which they soon do. Cancelling one just as it ends
can fail a check inside Ray, and that kills the calling process.
"""

import os
import socket
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import ray
from ray.exceptions import RayError, RayTaskError

from awale._native import __version__

RETRIES = 10
# What a worker's Python takes before any work.
_WORKER_BYTES = 200 << 20


def connect(address: str | None) -> None:
    """Joins an existing cluster, unless this process has joined one."""
    if not ray.is_initialized():
        ray.init(address=address or "auto")


def job(function: Callable[..., Any], cpus: int, memory: int) -> Any:
    """`function` as a task that asks for its memory, or for the most that a node with its CPUs has.

    Under any limit on retries but 0, Ray would run a task that it killed for memory again for ever.
    So the callers retry.
    """
    memory += _WORKER_BYTES
    offered = [node.get("memory", 0) for node in nodes() if node.get("CPU", 0) >= cpus]
    asked = min(memory, int(max(offered, default=memory)))
    return ray.remote(num_cpus=cpus, memory=asked, max_retries=0)(function)


def nodes() -> list[dict[str, float]]:
    """The resources of each."""
    everyone = ray.nodes()  # type: ignore[no-untyped-call]
    return [node["Resources"] for node in everyone if node["Alive"]]


def was_lost(error: BaseException) -> bool:
    """Whether a task's worker died, and so it is worth running again. One that raised is not."""
    return isinstance(error, RayError) and not isinstance(error, RayTaskError)


def caller_folder() -> str | None:
    """The folder that relative paths start from, unless Ray gives each worker a copy of one."""
    return None if ray.get_runtime_context().runtime_env.get("working_dir") else os.getcwd()


@contextmanager
def on_worker(version: str, folder: str | None) -> Iterator[None]:
    """Checks a worker's release, moves it to the `caller_folder`, and names it in any error."""
    worker = f"on the Ray worker at {socket.gethostname()}"
    if version != __version__:
        raise RuntimeError(f"awale is {__version__} {worker}, not {version}: install one release")
    try:
        with _working_in(folder or "."):
            yield
    except (OSError, ValueError) as error:
        mend = "If the config names a file, it must be at the same path on every node"
        start = f"; a relative one starts from {folder}" if folder else ""
        raise RuntimeError(f"{worker}: {error}. {mend}{start}") from None


@contextmanager
def _working_in(folder: str) -> Iterator[None]:
    """Moving, and not rewriting the config's paths, keeps a run's files those of a local run."""
    before = Path.cwd()
    # Where the folder is missing, a relative path must find nothing, and not some other file.
    with tempfile.TemporaryDirectory(prefix="awale-") as empty:
        os.chdir(folder if os.access(folder, os.X_OK) else empty)
        try:
            yield
        finally:
            os.chdir(before)


def reason(error: BaseException) -> str:
    """What a task said, without Ray's traceback."""
    return str(error.cause if isinstance(error, RayTaskError) else error)
