"""Files of games: read, played from as openings, and learnt from."""

import pickle
from pathlib import Path

import pytest

import awale


@pytest.fixture
def write(tmp_path):
    def write_games(text):
        path = tmp_path / "games.ogn"
        path.write_text(text)
        return path

    return write_games


def test_a_matchs_games_are_read_as_they_were_played(write, command):
    played = []
    awale.evaluate("greedy", "random", games=6, rules="abapa", on_game=played.append)
    path = write("".join(game.ogn for game in played))
    games = awale.read_games(path)
    assert games == played == pickle.loads(pickle.dumps(games))
    assert [game.moves for game in games] == [game["moves"] for game in command("replay", path)]
    assert (games[1].rules, games[1].tags["South"]) == ("abapa", "random")


def test_a_record_keeps_what_its_author_wrote(write):
    text = '[South Team "Red"]\n[Annotator "Ama"]\n\n1. F! f $1 2. A (2. B {sideline} e) e ; remark'
    [game] = awale.read_games(write(text), rules="awari")
    assert (game.moves, game.rules, game.winner, game.south) == ("FfAe", "awari", None, None)
    assert game.tags["Annotator"] == "Ama"
    assert all(part in game.ogn for part in ["Red", "F!", "sideline", "remark"])


def test_pits_are_counted_from_where_the_caller_says(write):
    assert awale.read_games(write("0 6 4 10 1 7 5 11"))[0].moves == "AaEeBbFf"
    path = write("1 2")
    moves = [awale.read_games(path, count_from=first)[0].moves for first in (0, 1)]
    assert moves == ["Bc", "Ab"]
    with pytest.raises(ValueError, match="`count_from` must be"):
        awale.read_games(path, count_from=2)


def test_a_bad_game_is_named_and_the_others_are_given(write):
    path = write("1. A a *\n\n1. F f 2. F e *\n\n1. B b *\n")
    with pytest.warns(UserWarning, match=r"games\.ogn.*game 2.*left out") as caught:
        assert [game.moves for game in awale.read_games(path)] == ["Aa", "Bb"]
    assert [Path(warning.filename).name for warning in caught] == ["test_records.py"]


def test_a_file_without_a_sound_game_raises(write, tmp_path):
    for text, cause in [("1. F f 2. F e *", "the pit is empty"), ("", "holds no games")]:
        with pytest.raises(ValueError, match=cause):
            awale.read_games(write(text))
    with pytest.raises(FileNotFoundError, match="absent"):
        awale.read_games(tmp_path / "absent")


def test_each_opening_is_played_from_both_sides_and_then_again(write, command):
    path, games = write("FfBe\nAa\n"), []
    result = awale.evaluate("greedy", "random", games=6, openings=path, on_game=games.append)
    expected = ["FfBe", "FfBe", "Aa", "Aa", "FfBe", "FfBe"]
    assert all(game.moves.startswith(line) for game, line in zip(games, expected, strict=True))
    assert [game.south for game in games] == ["greedy", "random"] * 3
    [theirs] = command("eval", "greedy", "random", "--games", 6, "--openings", path)
    assert (result.pentanomial, result.mean_plies) == (theirs["pentanomial"], theirs["mean_plies"])


@pytest.mark.parametrize(("first", "line"), [(0, "Bc"), (1, "Ab")])
def test_a_tournament_takes_numbered_openings(write, first, line):
    players, games = ["random", "greedy", "minimax:depth=1"], []
    awale.tournament(
        players, games=2, openings=write("1 2"), count_from=first, on_game=games.append
    )
    assert [game.moves[:2] for game in games] == [line] * 6


def test_openings_that_cannot_be_followed_are_refused(write):
    with pytest.raises(ValueError, match="not both"):
        awale.evaluate("random", openings=write("Ff"), opening_plies=2)
    with pytest.raises(ValueError, match="`count_from` does nothing without `openings`"):
        awale.evaluate("random", count_from=0)
    with pytest.raises(ValueError, match="the pit is empty"):
        awale.evaluate("random", openings=write("FfFe"))


@pytest.mark.parametrize("kind", ["self-play", "records"])
def test_a_run_learns_from_a_file_alone_and_notices_a_change(kind, tiny, command, tmp_path):
    def make_games(seed):
        if kind == "self-play":
            command("self-play", "minimax:depth=3", "--games", 200, "--seed", seed, "--out", path)
        else:
            players = ["minimax:depth=3", "minimax:depth=2"]
            command("eval", *players, "--games", 300, "--seed", seed, "--ogn", path)

    path = tmp_path / "games"
    make_games(seed=0)
    alone = {"learner.data": [path], "self_play.games": 0, "network.hidden": [32]}
    run = awale.train(tiny, tmp_path / "whole", overrides=alone)
    assert run.config["learner.data"] == [str(path)]
    assert awale.evaluate(awale.Player(run, sims=0), "random", games=200).score > 0.8

    awale.train(tiny, tmp_path / "cut", overrides=alone | {"max_seconds": 1e-9})
    resumed = awale.train(out=tmp_path / "cut", resume=True, overrides={"max_seconds": 0})
    assert bytes(resumed.model) == bytes(run.model)

    make_games(seed=1)
    with pytest.raises(ValueError, match="games: it has changed"):
        awale.train(out=tmp_path / "cut", resume=True, overrides={"iterations": 5})
    with pytest.raises(ValueError, match=r"games: .*`awari`"):
        awale.train(tiny, tmp_path / "foreign", overrides=alone | {"rules.preset": "awari"})
