"""Players, and what they think of a position."""

import operator
import os
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, SupportsIndex, TypeAlias

from awale._native import Contender, Game, Model
from awale._network import Network

PlayerLike: TypeAlias = (
    "Player | str | os.PathLike[str] | Model | Network | Callable[[Game], SupportsIndex | str]"
)


@dataclass(frozen=True)
class MoveAnalysis:
    """A player's view of one move. `value` and `verdict` are for the side that makes it.

    `few_visits` says that the search hardly tried it, so that its value is not to be trusted.
    """

    action: int
    move: str
    prior: float
    visits: int
    value: float
    verdict: str | None
    few_visits: bool
    wdl: tuple[float, float, float] | None
    lead: float | None
    pv: str


@dataclass(frozen=True)
class Analysis:
    """A player's view of a position.

    `action` and `best` are its move, as a number and as a letter. `value` runs from -1 to 1, for
    the mover. `verdict` is "win", "draw" or "loss" if that is proven. `pv` is the expected line.
    `wdl` holds a model's chances of a win, a draw and a loss, and `lead` is its expected final lead
    in seeds. Each move has those two and its own `pv`. A player that only names a move has no
    `value`.
    """

    action: int
    best: str
    value: float | None
    verdict: str | None
    pv: str
    nodes: int
    moves: list[MoveAnalysis]
    wdl: tuple[float, float, float] | None
    lead: float | None


class Player:
    """Something that chooses moves.

    `source` is a player as the command line writes it ("minimax:depth=6", "runs/quick:sims=0"),
    the path of a run or a model, a `Model`, a `Network`, or a function from a `Game` to an action
    or a letter. `options` are those of the command line, as in `Player(model, sims=32)` or
    `Player("builtin", level=3)`.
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
        self._contender = _load(source, name, options)

    @property
    def name(self) -> str:
        """What results and records call it."""
        return self._contender.name

    def choose(self, game: Game) -> int:
        """The action that it plays in `game`, which is left as it was.

        A `tc` clock runs on while each call's game continues the last, and a fallen flag raises.
        """
        self._choices += 1
        return self._contender.choose(game, self._seed, self._choices)

    def analyze(
        self, game: Game, *, every_move: bool = False, lines: int | None = None
    ) -> Analysis:
        """Its search of the position, as `awale analyze` gives it.

        With `every_move`, each legal move gets an equal share of the search. With `lines`, `moves`
        has only the best so many, best first.
        """
        found = self._contender.analyze(game, self._seed, every_move, lines)
        found["moves"] = [MoveAnalysis(**_with_wdl(move, move["move"])) for move in found["moves"]]
        del found["fen"], found["depth"]
        return Analysis(**_with_wdl(found, found["best"]))

    def __reduce__(self) -> tuple[Any, ...]:
        rebuild = partial(Player, name=self._given_name, seed=self._seed, **self._options)
        return rebuild, (self._source,), {"_choices": self._choices}

    def __repr__(self) -> str:
        return f"<Player {self.name}>"


def as_player(source: PlayerLike) -> Player:
    """`source` itself if it is a `Player`, so that its files are not loaded again."""
    return source if isinstance(source, Player) else Player(source)


def _with_wdl(fields: dict[str, Any], letter: str) -> dict[str, Any]:
    wdl = tuple(fields.pop(name) for name in ("win", "draw", "loss"))
    return fields | {"action": "abcdef".index(letter.lower()), "wdl": None if None in wdl else wdl}


def _load(source: PlayerLike, name: str | None, options: dict[str, object]) -> Contender:
    pairs = [(key, str(value)) for key, value in options.items()]
    listed = ",".join(map("=".join, pairs))
    if isinstance(source, str | os.PathLike):
        return Contender.load(name or None, source, pairs)
    if isinstance(source, Model):
        return Contender.of_model(name or f"model:{listed}".rstrip(":"), source, pairs)
    if isinstance(source, Network):
        name = name or f"network:{listed}".rstrip(":")
        return Contender.of_network(name, source.predict, source.rules, source.batch_sizes, pairs)
    if not callable(source):
        kinds = "a name, a path, a Model, a Network or a function"
        raise TypeError(f"a player is {kinds}, not {type(source).__name__}")
    if options:
        mend = "one from boards to a policy and a value searches as awale.Network(function)"
        raise TypeError(f"a function takes no options, but got {listed}; {mend}")
    own_name: str = getattr(source, "__name__", type(source).__name__)
    return Contender.of_function(name or own_name, source)
