"""Self-play as data, for a caller's own learner."""

import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from awale import _native
from awale._players import Player, PlayerLike

_Floats: TypeAlias = NDArray[np.float32]
_Integers: TypeAlias = NDArray[np.int64]

# A call shows its progress once it has taken this long, and as often where that goes to a log.
_PATIENCE_SECONDS = 5.0


@dataclass(frozen=True, eq=False, repr=False)
class SelfPlayData:
    """A row for each position searched, in the order of games and plies. All is the mover's.

    `policy` and `value` are the trainer's targets, and `search_value` the search's own. `result`
    (-1, 0 or 1) and `lead` are the game's final ones. `ply` counts the opening's random plies too.
    As in a data frame, `len` counts the rows, and `data["board"]` and `dict(data)` work.
    """

    board: _Floats
    legal: _Floats
    policy: _Floats
    value: _Floats
    search_value: _Floats
    result: _Floats
    lead: _Floats
    action: _Integers
    game: _Integers
    ply: _Integers

    def keys(self) -> list[str]:
        """The names of the arrays."""
        return list(vars(self))

    def items(self) -> list[tuple[str, NDArray[Any]]]:
        """Each array after its name."""
        return list(vars(self).items())

    def __getitem__(self, name: str) -> NDArray[Any]:
        array: NDArray[Any] = vars(self)[name]
        return array

    def __iter__(self) -> Iterator[str]:
        return iter(vars(self))

    def __len__(self) -> int:
        return len(self.board)

    def __repr__(self) -> str:
        return f"<SelfPlayData of {len(self)} positions in {len(np.unique(self.game))} games>"


def self_play(
    source: PlayerLike,
    games: int = 100,
    *,
    sims: int | None = None,
    search: str | None = None,
    seed: int = 0,
    rules: str | None = None,
    threads: int | None = None,
    progress: bool | Callable[[int, int], object] = True,
    **options: object,
) -> SelfPlayData:
    """Plays `games` games as the trainer does, and gives the rows that it would learn from.

    `source` is anything that `Player` takes. For a model or a network, unless it says otherwise,
    `sims` is 10 and `search` is "gumbel". `options` are the other keys of a config's `[search]`
    and `[self_play]`, as in `opening_plies=0`. A network plays on this thread, and others on
    `threads`. `progress` says whether a long call shows itself on standard error, or is a
    function that gets the games finished and the positions searched, five times a second.
    """
    if callable(source):
        raise TypeError("self-play takes a function as awale.Network(f), or as awale.Player(f)")
    given: dict[str, Any] = {"sims": sims, "search": search}
    player = Player(source, **{key: value for key, value in given.items() if value is not None})
    changes = [f"{key}={value}" for key, value in options.items()]
    line = _ProgressLine(games)
    report = progress if callable(progress) else line.show if progress else lambda *_: None
    try:
        arrays = _native.play_self(player._contender, rules, games, seed, changes, threads, report)
    finally:
        line.clear()
    return SelfPlayData(**arrays)


class _ProgressLine:
    """Rewritten in place on a terminal, and added to anything else."""

    def __init__(self, games: int) -> None:
        self._games, self._due, self._width = games, time.monotonic() + _PATIENCE_SECONDS, 0

    def show(self, games: int, positions: int) -> None:
        if time.monotonic() < self._due or sys.stderr is None:
            return
        text = f"self-play: {games:,} of {self._games:,} games, {positions:,} positions"
        if sys.stderr.isatty():
            self._width = len(text)
            print(text, end="\r", file=sys.stderr, flush=True)
        else:
            self._due = time.monotonic() + _PATIENCE_SECONDS
            print(text, file=sys.stderr, flush=True)

    def clear(self) -> None:
        if self._width:
            print(" " * self._width, end="\r", file=sys.stderr, flush=True)
