"""Players, and what they think of a position."""

import operator
import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, SupportsIndex, TypeAlias

from awale._native import Contender, Game, Model

PlayerLike: TypeAlias = (
    "Player | str | os.PathLike[str] | Model | Callable[[Game], SupportsIndex | str]"
)


@dataclass(frozen=True)
class MoveAnalysis:
    """A player's view of one move. `value` and `verdict` are for the side that makes it."""

    action: int
    move: str
    prior: float
    visits: int
    value: float
    verdict: str | None


@dataclass(frozen=True)
class Analysis:
    """A player's view of a position.

    `action` and `best` are its move, as a number and as a letter. `value` runs from -1 to 1, for
    the mover. `verdict` is "win", "draw" or "loss" if that is proven. `pv` is the expected line.
    """

    action: int
    best: str
    value: float
    verdict: str | None
    pv: str
    nodes: int
    moves: list[MoveAnalysis]


class Player:
    """Something that chooses moves.

    `source` is a player as the command line writes it ("minimax:depth=6", "runs/quick:sims=0"),
    the path of a run or a model, a `Model`, or a function from a `Game` to an action or a letter.
    `options` are those of the command line, as in `Player(model, sims=32)`.
    `seed`, 0 by default, decides the chance in `choose` and `analyze`.
    A `Player` as the source gives that player with these changes.
    """

    def __init__(
        self,
        source: PlayerLike,
        *,
        name: str | None = None,
        seed: int | None = None,
        **options: object,
    ) -> None:
        if isinstance(source, Player):
            name, options = name or source._given_name, source._options | options
            seed = source._seed if seed is None else seed
            source = source._source
        self._source: PlayerLike = source
        self._options: dict[str, Any] = options
        self._seed: int = 0 if seed is None else operator.index(seed) % 2**64
        self._given_name: str | None = name
        self._choices = 0
        self.name: str = name or _describe(source, options)
        self._contender = _load(source, self.name, options)

    def choose(self, game: Game) -> int:
        """The action that it plays in `game`, which is left as it was."""
        self._choices += 1
        return self._contender.choose(game, self._seed, self._choices)

    def analyze(self, game: Game) -> Analysis:
        """Its search of the position, as `awale analyze` gives it."""
        fields = self._contender.analyze(game, self._seed)
        fields["moves"] = [MoveAnalysis(*move) for move in fields["moves"]]
        return Analysis(**fields)

    def __reduce__(self) -> tuple[Any, ...]:
        rebuild = partial(Player, name=self._given_name, seed=self._seed, **self._options)
        return rebuild, (self._source,), {"_choices": self._choices}

    def __repr__(self) -> str:
        return f"<Player {self.name}>"


def as_player(source: PlayerLike) -> Player:
    """`source` itself if it is a `Player`, so that its files are not loaded again."""
    return source if isinstance(source, Player) else Player(source)


def _spell(options: dict[str, object]) -> str:
    return ",".join(f"{key}={value}" for key, value in options.items())


def _describe(source: PlayerLike, options: dict[str, object]) -> str:
    """The player as the command line would write it."""
    if isinstance(source, str):
        name = source
    elif isinstance(source, os.PathLike):
        # A run's folder may well be called "greedy".
        name = os.path.join(os.curdir, source)
    elif isinstance(source, Model):
        name = "model"
    else:
        name = getattr(source, "__name__", type(source).__name__)
    if not options:
        return name
    has_options = "=" in name.partition(":")[2] and not os.path.exists(name)
    return f"{name}{',' if has_options else ':'}{_spell(options)}"


def _load(source: PlayerLike, name: str, options: dict[str, object]) -> Contender:
    if isinstance(source, str | os.PathLike):
        return Contender.load(_describe(source, options))
    if isinstance(source, Model):
        return Contender.of_model(name, source, _spell(options))
    if not callable(source):
        kinds = "a name, a path, a Model or a function"
        raise TypeError(f"a player is {kinds}, not {type(source).__name__}")
    if options:
        raise TypeError(f"a function takes no options, but got {_spell(options)}")
    return Contender.of_function(name, source)
