"""Self-play as data."""

import itertools
import runpy
import sys
import time
from types import SimpleNamespace

import numpy as np
import pytest
from safetensors.numpy import load_file

import awale
from awale import _self_play

MODEL = awale.Model.load("builtin")


def same(one, other):
    names = set(one)
    return names == set(other) and all(np.array_equal(one[name], other[name]) for name in names)


@pytest.mark.parametrize(
    ("source", "rules", "options"),
    [
        ("builtin", "abapa", {"sims": 8, "opening_plies": 0}),
        ("builtin:search=puct", "awari", {"sims": 8, "endgame_starts": 0.5}),
        (awale.Network(MODEL.predict), "awale", {"sims": 8, "td_lambda": 0.5}),
        ("minimax:depth=2", "abapa", {"opening_plies": 0}),
        ("builtin:level=2", "awale", {}),
        (awale.Player(awale.Network(MODEL.predict), sims=0), "awale", {}),
        (awale.Player(lambda game: game.actions[-1]), "awari", {"td_lambda": 1}),
    ],
)
def test_the_rows_replay_as_true_games(source, rules, options):
    data = awale.self_play(source, 40, rules=rules, **options)
    assert np.array_equal(np.unique(data.game), np.arange(40)) and (np.diff(data.game) >= 0).all()
    assert np.allclose(data.policy.sum(1), 1, atol=1e-4) and (data.policy <= data.legal).all()
    blend = options.get("td_lambda", 0.955)
    for number in range(40):
        rows = np.flatnonzero(data.game == number)
        game = awale.Game(rules, "-".join(str(int(n)) for n in data.board[rows[0]]) + "-S")
        for row in rows:
            assert np.array_equal(data.board[row], game.board)
            assert np.array_equal(data.legal[row], game.legal)
            game.play(data.action[row])
        signs = (-1) ** np.arange(len(rows))
        assert np.array_equal(data.lead[rows], signs * (game.stores[0] - game.stores[1]))
        result = {"south": 1, "draw": 0, "north": -1}[game.winner]
        assert np.array_equal(data.result[rows], signs * result)
        assert np.array_equal(data.ply[rows], data.ply[rows[0]] + np.arange(len(rows)))
        following = np.append(-data.value[rows[1:]], data.result[rows[-1]])
        targets = (1 - blend) * data.search_value[rows] + blend * following
        assert np.allclose(data.value[rows], targets, atol=1e-5)
    assert data.ply.min() == 0 and len(set(data.lead)) > 5


def test_a_game_depends_only_on_the_seed_and_its_number():
    data = awale.self_play(MODEL, 20, seed=3, threads=1)
    assert same(data, awale.self_play("builtin:sims=99", 20, sims=10, seed=3, threads=3))
    assert same(data, awale.self_play(awale.Player(MODEL, search="gumbel"), 20, seed=3))
    fewer = awale.self_play(MODEL, 5, seed=3)
    assert same(fewer, {name: array[: len(fewer)] for name, array in data.items()})
    for change in ({"seed": 4}, {"sims": 8}, {"search": "puct"}, {"value_scale": 1}):
        assert not same(data, awale.self_play(MODEL, 20, **{"seed": 3} | change))

    small, large = (awale.Network(MODEL.predict, batch_sizes=size) for size in (2, 50))
    assert same(awale.self_play(small, 12, sims=2), awale.self_play(large, 12, sims=2))


def test_the_command_writes_the_same_arrays(command, tmp_path):
    out = tmp_path / "games.safetensors"
    line = ["builtin:sims=4", "--games", 6, "--rules", "abapa", "--seed", 2, "--set", "td_lambda=1"]
    totals = command("self-play", *line, "--out", out)
    data = awale.self_play("builtin", 6, sims=4, rules="abapa", seed=2, td_lambda=1)
    assert totals == {"games": 6, "positions": len(data), "rules": "abapa"}
    assert same(load_file(out), dict(data))
    assert all(array.dtype == data[name].dtype for name, array in load_file(out).items())


def test_any_player_teaches_as_it_does_for_the_command(command, tmp_path):
    out = tmp_path / "games.safetensors"
    command("self-play", "minimax:depth=3", "--games", 6, "--out", out)
    for threads in (1, 3):
        assert same(load_file(out), awale.self_play("minimax:depth=3", 6, threads=threads))


def test_a_function_teaches_once_it_is_called_a_player_or_a_network():
    def last(game):
        return game.actions[-1]

    data = awale.self_play(awale.Player(last), 3)
    assert np.array_equal(data.action, 5 - data.legal[:, ::-1].argmax(1))
    # It gives no values to blend with the result.
    assert np.array_equal(data.value, data.result)
    with pytest.raises(TypeError, match=r"awale\.Network\(f\), or as awale\.Player\(f\)"):
        awale.self_play(last, 3)
    with pytest.raises(ZeroDivisionError):
        awale.self_play(awale.Player(lambda game: 1 / 0), 3)


def slow(board, legal):
    time.sleep(0.005)
    return MODEL.predict(board, legal)


def test_a_long_call_shows_its_progress_and_a_short_one_does_not(capsys, monkeypatch):
    awale.self_play(MODEL, 2)
    monkeypatch.setattr(_self_play, "_PATIENCE_SECONDS", 0)
    awale.self_play(awale.Network(slow), 4, sims=2, progress=False)
    assert capsys.readouterr() == ("", "")
    awale.self_play(awale.Network(slow), 4, sims=2)
    assert " of 4 games" in capsys.readouterr().err


@pytest.mark.parametrize("source", [MODEL, awale.Network(slow)])
def test_a_progress_function_can_end_the_call(source):
    def enough(games, positions):
        if positions > 0:
            raise StopAsyncIteration

    with pytest.raises(StopAsyncIteration):
        awale.self_play(source, 2000, sims=100 if source is MODEL else 2, progress=enough)


@pytest.mark.parametrize(
    ("source", "arguments", "cause"),
    [
        ("minimax", {"sims": 8}, "option of minimax"),
        ("builtin:ms=50", {"value_scale": 1}, "does nothing for a player that searches in its own"),
        (MODEL, {"games": 0}, "games"),
        (MODEL, {"sims": -1}, "`sims` must be"),
        (MODEL, {"seed": -1}, "seed"),
        (MODEL, {"td_lamda": 1}, "did you mean `td_lambda`"),
        (MODEL, {"td_lambda": 2}, "from 0 to 1"),
        (MODEL, {"games": 10**9}, "GB of memory.* fewer games"),
        (awale.Network(pytest.fail), {"games": 10**9}, "GB of memory"),
    ],
)
def test_a_bad_request_is_refused(source, arguments, cause):
    with pytest.raises(ValueError, match=cause):
        awale.self_play(source, **arguments)


def test_the_alphazero_example_learns_to_beat_random(repository, monkeypatch, capsys):
    main = runpy.run_path(str(repository / "examples" / "alphazero.py"))["main"]
    # A clock that counts its readings gives five rounds on any machine. One round is mostly luck.
    main.__globals__["time"] = SimpleNamespace(monotonic=itertools.count().__next__)
    short = ["--seconds", "10", "--opponent", "random", "--games", "100", "--sims", "0"]
    monkeypatch.setattr(sys, "argv", ["alphazero.py", *short])
    main()
    printed = capsys.readouterr().out
    wins = int(printed.split("against random: +")[1].split()[0])
    assert wins > 70, printed
