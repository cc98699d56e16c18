"""Training by self-play."""

import json
import os
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from awale import _native

StrPath: TypeAlias = str | os.PathLike[str]
Progress: TypeAlias = Callable[[dict[str, float]], object]
# From a config, a model's bytes and a range of game numbers to the bytes of those games, in parts.
GameSource: TypeAlias = Callable[[str, bytes, int, int], list[bytes]]


@dataclass(frozen=True, eq=False)
class Run:
    """A run as `train` left it, or as `Run.load` found it.

    `model` is its newest. `finished` says whether its schedule has ended. `metrics` holds the
    columns of `metrics.csv`, with NaN where an iteration has no value.
    """

    folder: Path
    model: _native.Model
    finished: bool
    metrics: dict[str, NDArray[np.float64]] = field(repr=False)

    @classmethod
    def load(cls, folder: StrPath) -> "Run":
        """Reads a run, which may still be training. Nothing in its folder is changed."""
        return cls(Path(folder), *_native.read_run(folder), _read_metrics(folder))

    @property
    def best(self) -> _native.Model | None:
        """The model with the highest rating so far; None if the run has rated none."""
        return _native.read_best(self.folder)

    @property
    def checkpoints(self) -> dict[int, Path]:
        """The file of each checkpoint that the folder now holds, by its iteration, oldest first."""
        return dict(_native.list_checkpoints(self.folder))

    @property
    def config(self) -> dict[str, Any]:
        """Every value of its config by its dotted key, as `overrides` takes them."""
        return _native.read_config(self.folder)

    def __fspath__(self) -> str:
        return str(self.folder)


def train(
    config: StrPath | None = None,
    out: StrPath | None = None,
    *,
    overrides: Mapping[str, object] | None = None,
    resume: bool = False,
    threads: int | None = None,
    progress: Progress | None = None,
) -> Run:
    """Trains an agent, as `awale train` does.

    `config` is a TOML file or the name of a built-in one. It defaults to the run's own when
    resuming, and else to "quick". `out` defaults to `runs/` and the config's name. `overrides`
    changes its keys, as in `{"rules.preset": "abapa"}`. `progress` gets each iteration's metrics.
    Ctrl-C keeps the iterations so far, and `resume=True` goes on from them.
    """
    return train_on(None, config, out, overrides, resume, threads, progress)


def train_on(
    source: GameSource | None,
    config: StrPath | None,
    out: StrPath | None,
    overrides: Mapping[str, object] | None,
    resume: bool,
    threads: int | None,
    progress: Progress | None,
) -> Run:
    """The same, on games from any source."""
    if not isinstance(config, str | os.PathLike | None):
        raise TypeError("`config` is a name or a path; give single keys as `overrides`")
    if not isinstance(overrides, Mapping | None):
        raise TypeError("`overrides` maps keys to values, as in {'iterations': 50}")
    if progress is not None and not callable(progress):
        raise TypeError("`progress` is a function that takes the metrics, such as `print`")
    changes = list(_assignments(overrides or {}))
    folder, model, finished = _native.train(config, out, changes, resume, threads, progress, source)
    return Run(folder, model, finished, _read_metrics(folder))


def _read_metrics(folder: StrPath) -> dict[str, NDArray[np.float64]]:
    return {name: np.array(values, np.float64) for name, values in _native.read_metrics(folder)}


def _assignments(overrides: Mapping[str, object], prefix: str = "") -> Iterator[str]:
    for key, value in overrides.items():
        if isinstance(value, Mapping):
            yield from _assignments(value, f"{prefix}{key}.")
        else:
            # JSON spells numbers, texts, truth values and lists as TOML does.
            yield f"{prefix}{key}={json.dumps(value, ensure_ascii=False, default=_plain)}"


def _plain(value: object) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    raise TypeError(f"a config holds numbers, texts and lists, not {type(value).__name__}")
