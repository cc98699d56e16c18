"""Python's measures are those of the command line."""

import dataclasses
import math
import pickle

import pytest

import awale
from awale import Model, Player

FIELD = ["random", "minimax:depth=3", "greedy"]


def as_json(result):
    """A result without the fields that only Python has, and with null for what is infinite."""

    def fields(pairs):
        is_match = "opponent" in dict(pairs)
        return {
            key: None if value in (math.inf, -math.inf) else value
            for key, value in pairs
            if not (is_match and key in ("player", "rules"))
        }

    return dataclasses.asdict(result, dict_factory=fields)


def test_a_match_has_every_field_and_game_of_the_command(command, tmp_path):
    ogn, games = tmp_path / "games.ogn", []
    [expected] = command("eval", "greedy", "random", "--games", 30, "--ogn", ogn)
    result = awale.evaluate("greedy", "random", games=30, on_game=games.append)
    assert as_json(result) == expected
    assert "".join(game.ogn for game in games) == ogn.read_text()
    assert all(game.winner == game.game.winner for game in games)
    winners = [getattr(game, game.winner, None) for game in games]
    assert (winners.count("greedy"), winners.count("random")) == (result.wins, result.losses)
    assert pickle.loads(pickle.dumps((result, games))) == (result, games)


def test_a_clean_sweep_is_infinite():
    result = awale.evaluate("minimax:depth=6", "random", games=4)
    assert (result.wins, result.elo, result.normalized_elo) == (4, math.inf, math.inf)


@pytest.mark.parametrize("model", ["logistic", "normalized"])
def test_an_sprt_ends_where_the_commands_does(model, command):
    players = ["minimax:depth=3", "minimax:depth=2"]
    [expected] = command("eval", *players, "--sprt", "0,20", "--sprt-model", model)
    result = awale.evaluate(*players, sprt=(0, 20), sprt_model=model)
    assert as_json(result) == expected
    assert "H1 accepted" in str(result)
    assert awale.evaluate(*players, sprt=(0, 1), games=4).sprt.accepted is None


def test_a_tournament_ranks_as_the_command_does(command):
    expected, games = command("tournament", *FIELD, "--games", 10, "--anchor", "greedy"), []
    ranking = awale.tournament(FIELD, games=10, anchor="greedy", on_game=games.append)
    assert [as_json(row) for row in ranking] == expected
    assert [FIELD[row.index] for row in ranking] == [row.player for row in ranking]
    assert len(games) == 30
    assert awale.tournament(iter(FIELD), games=10, anchor=2) == ranking


def test_a_tournament_takes_any_player_under_its_own_name(run):
    def first(game):
        return game.actions[0]

    players = [first, Player("random", name="Ama"), Player(run.checkpoints[4], sims=0)]
    ranking = awale.tournament(players, games=2, anchor="iteration-000004")
    rows = sorted(ranking, key=lambda row: row.index)
    assert [row.anchor for row in rows] == [False, False, True]
    assert [result.opponent for result in rows[2].results] == ["first", "Ama"]


def test_accuracy_is_that_of_the_command(command, tmp_path):
    table = tmp_path / "awari.table"
    command("solve", "--rules", "awari", "--seeds", 7, "--out", table)
    expected = command("accuracy", "builtin:sims=0", "--table", table, "--positions", 40)
    assert as_json(awale.accuracy("builtin:sims=0", table, positions=40)) == expected
    with pytest.raises(ValueError, match=r"no\.table: there is no such file"):
        awale.accuracy("random", tmp_path / "no.table")


def test_an_exception_in_on_game_ends_the_match():
    with pytest.raises(ZeroDivisionError):
        awale.evaluate("random", "random", games=100_000, on_game=lambda game: 1 / 0)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: awale.evaluate("random", sprt=(10, 0)), ValueError, "the lower first"),
        (lambda: awale.evaluate("random", sprt_model="nelo"), ValueError, "logistic, normalized"),
        (lambda: awale.evaluate("random", sprt_model="logistic"), ValueError, "without `sprt`"),
        (lambda: awale.evaluate("random", games="many"), TypeError, "games"),
        (lambda: awale.evaluate("random", on_game=[]), TypeError, "`on_game` is a function"),
        (lambda: awale.tournament([]), ValueError, "2 to 500 players, not 0"),
        (lambda: awale.tournament(["random"]), ValueError, "2 to 500 players, not 1"),
        (lambda: awale.tournament("runs/quick"), TypeError, "`players` is a list"),
        (lambda: awale.tournament(FIELD, anchor=3), ValueError, "`anchor` must be"),
        (lambda: awale.tournament(FIELD, anchor="gredy"), ValueError, "did you mean `greedy`"),
    ],
)
def test_bad_arguments_are_named(call, error, message):
    with pytest.raises(error, match=message):
        call()


@pytest.mark.filterwarnings("error")
def test_the_shipped_model_is_that_of_the_rules(repository):
    for rules in ["awale", "abapa", "awari"]:
        file = repository / f"crates/awale-arena/models/{rules}.safetensors"
        assert bytes(Model.load("builtin", rules=rules)) == bytes(Model.load(file))
    with pytest.warns(UserWarning, match="trained under the rules `awari`") as caught:
        assert Model.load("builtin", rules="awari:stop_at_majority=false").rules == "awari"
    assert caught[0].filename == __file__
