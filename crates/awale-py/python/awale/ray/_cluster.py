"""What every task needs of the cluster.

Tasks that nobody will collect are left to end, which they soon do. Cancelling one just as it ends
can fail a check inside Ray, and that kills the calling process.
"""

import socket
from collections.abc import Iterator
from contextlib import contextmanager

import ray
from ray.exceptions import RayTaskError

from awale._native import __version__

# Ray runs a task again when its worker or its node dies, and not when it raises.
RETRIES = 10


def connect(address: str | None) -> None:
    """Joins an existing cluster, unless this process has joined one."""
    if not ray.is_initialized():
        ray.init(address=address or "auto")


@contextmanager
def on_worker(version: str) -> Iterator[None]:
    """Checks a worker's release, and names its machine in what goes wrong there."""
    worker = f"on the Ray worker at {socket.gethostname()}"
    if version != __version__:
        raise RuntimeError(f"awale is {__version__} {worker}, not {version}: install one release")
    try:
        yield
    except (OSError, ValueError) as error:
        mend = "If the config names a file, it must be at the same path on every node"
        raise RuntimeError(f"{worker}: {error}. {mend}") from None


def reason(error: BaseException) -> str:
    """What a task said, without Ray's traceback."""
    return str(error.cause if isinstance(error, RayTaskError) else error)
