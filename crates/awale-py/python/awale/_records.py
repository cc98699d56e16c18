"""Games that were played: in a match, or from a file."""

from dataclasses import dataclass, field
from typing import Literal

from awale import _native
from awale._training import StrPath


@dataclass(frozen=True)
class PlayedGame:
    """A game from the position `start`. `moves` has the opening's too, and `ogn` is its record.

    `winner` is None without a result. In a match, `forfeit` says why the loser left it unfinished.
    """

    south: str | None
    north: str | None
    rules: str
    start: str
    moves: str
    winner: Literal["south", "north", "draw"] | None
    forfeit: str | None
    tags: dict[str, str] = field(repr=False, compare=False)
    ogn: str = field(repr=False)

    @property
    def game(self) -> _native.Game:
        """The game at its end, with its history."""
        return _native.Game(self.rules, self.start, self.moves)


def read_games(
    path: StrPath, *, rules: str | None = None, count_from: int | None = None
) -> list[PlayedGame]:
    """The games of a file that `awale replay` reads, with its `--rules` and `--count-from`.

    A bad game draws a warning and is left out. A file without a sound game raises `ValueError`.
    """
    return [PlayedGame(**fields) for fields in _native.read_games(path, rules, count_from)]
