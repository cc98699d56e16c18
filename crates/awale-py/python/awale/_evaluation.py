"""Measures of players: matches, tournaments, and accuracy on an endgame table."""

import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, Literal, TypeAlias

from awale import _native
from awale._players import PlayerLike, as_player
from awale._records import PlayedGame
from awale._training import StrPath

OnGame: TypeAlias = Callable[[PlayedGame], object]


@dataclass(frozen=True)
class SprtResult:
    """Where a test stands. `accepted` is None while `llr` is within `bound` of zero."""

    elo0: float
    elo1: float
    model: str
    llr: float
    bound: float
    accepted: Literal["H0", "H1"] | None


@dataclass(frozen=True)
class MatchResult:
    """A match's totals for `player`, as `awale eval --json` gives them.

    `score` runs from 0 to 1. `pentanomial` counts the pairs of games by their points, worst first.
    `elo_low` and `elo_high` bound the 95% interval. After a clean sweep, `elo` is infinite.
    `normalized_elo` is nElo, and `los` the chance that `player` is the stronger.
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
    games: int
    opening_plies: int
    normalized_elo: float
    normalized_elo_low: float
    normalized_elo_high: float
    los: float
    independent_pairs: float
    south_wins: int
    north_wins: int
    south_score: float
    south_score_low: float
    south_score_high: float
    mean_plies: float
    mean_lead: float
    sprt: SprtResult | None

    def __str__(self) -> str:
        totals = (
            f"{self.player} against {self.opponent}: +{self.wins} ={self.draws} -{self.losses}, "
            f"{self.score:.1%}, Elo {self.elo:+.0f} ({self.elo_low:+.0f} to {self.elo_high:+.0f})"
        )
        if (test := self.sprt) is None:
            return totals
        verdict = f"{test.accepted} accepted" if test.accepted else "undecided"
        return f"{totals}; SPRT [{test.elo0:g}, {test.elo1:g}]: {verdict} (LLR {test.llr:.2f})"


@dataclass(frozen=True)
class Standing:
    """A player's row of a tournament, as `awale tournament --json` gives it.

    `index` is its place among the players given, and `results` has its matches in their order.
    `swept` says that only clean sweeps link it to the anchor, so that the gap may be far wider.
    """

    player: str
    index: int
    elo: float
    elo_low: float
    elo_high: float
    anchor: bool
    swept: bool
    games: int
    score: float
    forfeits: int
    results: list[MatchResult] = field(repr=False)


@dataclass(frozen=True)
class AccuracyResult:
    """What `awale accuracy --json` prints: of so many `positions`, it `kept` the best result.

    `value_error` is a model's mean distance from the true result. `by_seeds` has these fields and
    `seeds` for each number of seeds in play, and suits `pandas.DataFrame`.
    """

    positions: int
    kept: int
    accuracy: float
    accuracy_low: float
    accuracy_high: float
    value_error: float | None
    by_seeds: list[dict[str, Any]] = field(repr=False)


def evaluate(
    player: PlayerLike,
    opponent: PlayerLike = "minimax:depth=4",
    *,
    games: int | None = None,
    seed: int = 0,
    rules: str | None = None,
    opening_plies: int | None = None,
    openings: StrPath | None = None,
    count_from: int | None = None,
    threads: int | None = None,
    sprt: tuple[float, float] | None = None,
    sprt_model: str | None = None,
    on_game: OnGame | None = None,
) -> MatchResult:
    """Plays the match that `awale eval` plays: each opening once from each side.

    Either player is anything that `Player` takes. `rules` defaults to those of the first table or
    model. `threads` defaults to one for each core, or to one if a function plays, so that its
    calls come in a fixed order. `on_game` gets each game, in order, as the match goes.

    Each pair opens with `opening_plies` random plies, 4 unless told, or with the next game of the
    file `openings`, which is read as by `read_games`.

    With `sprt=(elo0, elo1)`, it ends once the games show the player to be `elo0` or less ahead, or
    `elo1` or more, in "logistic" or "normalized" Elo. `games` is 100, or then at most 100,000.
    """
    players = _contenders([player, opponent])
    terms = games, seed, rules, opening_plies, openings, count_from, threads
    matches = _native.Matches(players, *terms, _watcher(on_game), sprt, sprt_model)
    return _match_result(players[0].name, matches.rules, matches.measure())


def tournament(
    players: Iterable[PlayerLike],
    *,
    games: int = 100,
    anchor: int | str = 0,
    seed: int = 0,
    rules: str | None = None,
    opening_plies: int | None = None,
    openings: StrPath | None = None,
    count_from: int | None = None,
    threads: int | None = None,
    on_game: OnGame | None = None,
) -> list[Standing]:
    """Plays `games` between every two players, as `awale tournament` does, and ranks them.

    `anchor` is the index or the name of the player whose rating is 0. The rest is as in `evaluate`.
    """
    if isinstance(players, str | os.PathLike):
        raise TypeError("`players` is a list; a run's are `Run.load(folder).checkpoints.values()`")
    terms = games, seed, rules, opening_plies, openings, count_from, threads
    matches = _native.Matches(_contenders(players), *terms, _watcher(on_game), None, None)
    rows, rules = matches.rank(anchor), matches.rules
    for row in rows:
        row["results"] = [_match_result(row["player"], rules, each) for each in row["results"]]
    return [Standing(**row) for row in rows]


def accuracy(
    player: PlayerLike,
    table: StrPath,
    *,
    positions: int = 2000,
    seed: int = 0,
    threads: int | None = None,
) -> AccuracyResult:
    """How often the player keeps the result of perfect play, as `awale accuracy` measures it.

    `table` is a file from `awale solve`, and decides the rules.
    """
    fields = _native.measure_accuracy(as_player(player)._contender, table, positions, seed, threads)
    return AccuracyResult(**fields)


def _contenders(players: Iterable[PlayerLike]) -> list[_native.Contender]:
    return [as_player(player)._contender for player in players]


def _watcher(on_game: OnGame | None) -> Callable[[dict[str, Any]], object] | None:
    if on_game is None:
        return None
    if not callable(on_game):
        raise TypeError("`on_game` is a function that takes a game, such as a list's `append`")
    return lambda fields: on_game(PlayedGame(**fields))


def _match_result(player: str, rules: str, fields: dict[str, Any]) -> MatchResult:
    fields["pentanomial"] = list(fields["pentanomial"])
    fields["sprt"] = fields["sprt"] and SprtResult(**fields["sprt"])
    return MatchResult(player, rules=rules, **fields)
