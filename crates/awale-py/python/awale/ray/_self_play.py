"""One run whose games are played on the cluster, and whose learner stays here."""

from collections.abc import Mapping
from functools import lru_cache, partial
from itertools import pairwise

import ray
from ray.exceptions import RayError

from awale._native import SelfPlay, __version__, memory_needed
from awale._training import Progress, Run, StrPath, train_on
from awale.ray import _cluster

# A round ends with its slowest part, which more parts shorten. But each costs a call.
_PARTS_PER_CPU = 2
_LEAST_GAMES_PER_PART = 8


def train(
    config: StrPath | None = None,
    out: StrPath | None = None,
    *,
    overrides: Mapping[str, object] | None = None,
    resume: bool = False,
    threads: int | None = None,
    progress: Progress | None = None,
    address: str | None = None,
) -> Run:
    """The same as `awale.train`, with the games played on every CPU of the cluster.

    On like machines the model is byte for byte that of a local run, so either can resume the
    other. `threads` are this machine's, for the learner and the evaluation.
    """
    _cluster.connect(address)
    source = partial(_play_round, _cluster.caller_folder())
    return train_on(source, config, out, overrides, resume, threads, progress)


def _play_round(folder: str | None, config: str, model: bytes, start: int, end: int) -> list[bytes]:
    # Counted afresh, because nodes come and go. A game is the same in any part.
    cpus = int(ray.cluster_resources().get("CPU", 0))
    parts = max(1, min(_PARTS_PER_CPU * cpus, (end - start) // _LEAST_GAMES_PER_PART))
    cuts = [start + (end - start) * part // parts for part in range(parts + 1)]
    job = _cluster.job(play, 1, memory_needed(config, 1)[1])
    send = partial(job.remote, __version__, folder, config, ray.put(model))
    running = {send(*part): (part, 0) for part in pairwise(cuts)}
    games = {}
    while running:
        (task,), _ = ray.wait(list(running))
        part, losses = running.pop(task)
        try:
            games[part] = ray.get(task)
        except RayError as error:
            if not _cluster.was_lost(error) or losses == _cluster.RETRIES:
                raise RuntimeError(f"self-play failed: {_cluster.reason(error)}") from error
            running[send(*part)] = part, losses + 1
    return [games[part] for part in pairwise(cuts)]


@lru_cache(maxsize=1)
def _self_play(folder: str | None, config: str) -> SelfPlay:
    """Kept between tasks, because it may hold an endgame table, which `folder` helps to name."""
    return SelfPlay(config)


def play(
    version: str, folder: str | None, config: str, model: bytes, start: int, end: int
) -> bytes:
    """On a worker: the games numbered from `start` up to `end`."""
    with _cluster.on_worker(version, folder):
        return _self_play(folder, config).play(model, start, end)
