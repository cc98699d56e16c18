"""Matches between players."""

from dataclasses import dataclass

from awale import _native
from awale._players import PlayerLike, as_player


@dataclass(frozen=True)
class MatchResult:
    """A match's totals for `player`, as `awale eval --json` gives them.

    `score` runs from 0 to 1. `pentanomial` counts the pairs of games by their points, worst first.
    `elo_low` and `elo_high` bound the 95% interval. After a clean sweep, `elo` is infinite.
    """

    player: str
    opponent: str
    rules: str
    wins: int
    draws: int
    losses: int
    score: float
    distinct_games: int
    pentanomial: list[int]
    elo: float
    elo_low: float
    elo_high: float
    forfeits: int
    opponent_forfeits: int

    def __str__(self) -> str:
        return (
            f"{self.player} against {self.opponent}: +{self.wins} ={self.draws} -{self.losses}, "
            f"{self.score:.1%}, Elo {self.elo:+.0f} ({self.elo_low:+.0f} to {self.elo_high:+.0f})"
        )


def evaluate(
    player: PlayerLike,
    opponent: PlayerLike = "minimax:depth=4",
    *,
    games: int = 100,
    seed: int = 0,
    rules: str | None = None,
    opening_plies: int = 4,
    threads: int | None = None,
) -> MatchResult:
    """Plays the match that `awale eval` plays: each opening once from each side.

    Either player is anything that `Player` takes. `rules` defaults to those of the first table or
    model. `threads` defaults to one for each core, or to one if a function plays, so that its
    calls come in a fixed order.
    """
    first, second = as_player(player), as_player(opponent)
    contenders = (first._contender, second._contender)
    fields = _native.play_match(contenders, rules, games, seed, opening_plies, threads)
    return MatchResult(first.name, second.name, **fields)
