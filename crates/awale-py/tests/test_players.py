import dataclasses
import pickle
import threading
import time
from pathlib import Path

import numpy as np
import onnxruntime
import pytest

import awale
from awale import Game, Model, Player


def test_evaluate_plays_the_match_of_the_command(command):
    [expected] = command("eval", "greedy", "minimax:depth=1", "--games", 30, "--seed", 5)
    result = dataclasses.asdict(awale.evaluate("greedy", "minimax:depth=1", games=30, seed=5))
    for field in ["opponent", "wins", "draws", "losses", "pentanomial", "elo", "elo_low"]:
        assert result[field] == pytest.approx(expected[field])


def test_analyze_gives_the_view_of_the_command(run, command):
    expected = command("analyze", f"{run.folder}:sims=50", "--moves", "Ff")
    for source in [run, run.folder, run.model, f"{run.folder}:sims=9", Player(run.model, sims=9)]:
        analysis = pickle.loads(pickle.dumps(Player(source, sims=50))).analyze(Game(moves="Ff"))
        assert (analysis.best, analysis.pv) == (expected["best"], expected["pv"])
        assert [m.visits for m in analysis.moves] == [m["visits"] for m in expected["moves"]]


def test_a_function_plays_as_the_model_behind_it(repository):
    # A barely trained model has logits so close that their probabilities can tie.
    model, threads = Model.load(repository / "crates/awale-arena/models/awale.safetensors"), set()

    def agent(game):
        threads.add(threading.current_thread())
        return model.predict(game.board, game.legal)[0].argmax()

    result = awale.evaluate(agent, "random", games=20, threads=3)
    native = awale.evaluate(Player(model, sims=0), "random", games=20)
    assert dataclasses.replace(result, player=native.player) == native
    assert (result.player, threads) == ("agent", {threading.current_thread()})


def test_a_function_may_call_the_package_and_spoil_its_game():
    search = Player("minimax:depth=4")

    def agent(game):
        letter = search.analyze(game).best
        game.play(letter)
        return letter

    assert awale.evaluate(agent, "random", games=6).score > 0.8


@pytest.mark.parametrize(
    ("agent", "error", "message"),
    [
        (lambda game: 1 / 0, ZeroDivisionError, "division"),
        (lambda game: 0, ValueError, "<lambda> chose an illegal move"),
        (lambda game: None, TypeError, "0 to 5"),
        (7, TypeError, "a player is"),
        ("gredy", ValueError, "did you mean `greedy`"),
        ("no/such/run", FileNotFoundError, "no/such/run"),
    ],
)
def test_a_bad_player_raises(agent, error, message):
    with pytest.raises(error, match=message):
        awale.evaluate(agent, "random", games=10)


@pytest.mark.parametrize("name", ["games", "seed", "opening_plies", "threads"])
def test_negative_numbers_are_refused_by_name(name):
    with pytest.raises(ValueError, match=f"`{name}` must be"):
        awale.evaluate("random", "random", **{name: -1})


def test_choices_follow_the_seed():
    def choices(seed):
        player = Player("random", seed=seed)
        return [player.choose(Game()) for _ in range(60)]

    assert choices(1) == choices(1) != choices(2)
    assert set(choices(1)) == set(range(6))
    with pytest.raises(ValueError, match="game is over"):
        Player("random").choose(Game(fen="0-0-0-0-0-0-0-0-0-0-0-0-24-24-S"))


def test_other_rules_draw_a_warning(run):
    with pytest.warns(UserWarning, match="trained under"):
        awale.evaluate(Player(run, sims=0), "random", games=2, rules="awari:seeds_per_pit=3")


def test_predictions_match_the_exported_graph(run, tmp_path):
    env, rng = awale.VecEnv(600), np.random.default_rng(0)
    step = env.reset()
    for _ in range(30):
        step = env.step((rng.random((600, 6)) + step.legal).argmax(axis=1))
    step.legal[0] = 0
    run.model.export(tmp_path / "agent.onnx")
    session = onnxruntime.InferenceSession(tmp_path / "agent.onnx")
    expected = session.run(None, {"board": step.board, "legal": step.legal})
    ours = run.model.predict(np.asfortranarray(step.board), step.legal.astype(bool))
    for mine, theirs in zip(ours + run.model.outcome(step.board), expected, strict=True):
        np.testing.assert_allclose(mine, theirs, atol=1e-4)


def test_a_model_tells_its_chances_and_its_lead(run):
    game = awale.Game()
    wdl, lead = run.model.outcome(game.board)
    analysis = awale.Player(run.model, sims=0).analyze(game)
    assert analysis.wdl == pytest.approx(tuple(wdl)) and analysis.lead == pytest.approx(lead)
    assert all(sum(move.wdl) == pytest.approx(1) for move in analysis.moves)

    old = Model.load(Path(__file__).parents[2] / "awale-net/tests/data/model-v1.safetensors")
    assert old.outcome([1] * 12 + [0, 0]) == (None, None)
    assert awale.Player(old).analyze(awale.Game(old.rules)).wdl is None


@pytest.mark.parametrize("board", [[4] * 13, [-1] * 14, [0.5] * 14, [np.nan] * 14, [90] * 14])
def test_an_impossible_board_is_refused(run, board):
    with pytest.raises(ValueError, match="`board` must"):
        run.model.predict(board, [1] * 6)


def test_a_model_survives_its_file(run, tmp_path):
    run.model.export(tmp_path / "agent.safetensors")
    assert bytes(Model.load(tmp_path / "agent.safetensors")) == bytes(run.model)
    run.model.export(tmp_path / "agent.html", name="Ama")
    assert "Ama" in (tmp_path / "agent.html").read_text()
    with pytest.raises(ValueError, match="unknown format"):
        run.model.export(tmp_path / "agent.bin")
    with pytest.raises(ValueError, match="cannot use the model"):
        Model.load(tmp_path / "agent.html")


def test_a_model_is_not_loaded_from_a_player_whose_options_it_would_drop():
    with pytest.raises(OSError, match="builtin:level=3"):
        Model.load("builtin:level=3")


def test_a_changed_player_keeps_its_seed_and_is_named_for_what_it_is():
    shallow = pickle.loads(pickle.dumps(Player("minimax", depth=2)))
    assert Player(shallow, depth=5).name == "minimax:depth=5"
    assert Player(Player("minimax", name="Ama"), depth=5).name == "Ama"
    first = Player("random", seed=4)
    second = Player(first, name="Kofi")
    assert all(first.choose(Game()) == second.choose(Game()) for _ in range(30))


def test_levels_and_equal_shares_are_those_of_the_command(command):
    expected = command("analyze", "builtin:level=expert", "--moves", "Ff", "--seed", 3)
    analysis = Player("builtin", level="expert", seed=3).analyze(Game(moves="Ff"))
    assert (analysis.pv, analysis.nodes) == (expected["pv"], expected["nodes"])

    expected = command("analyze", "--every-move")
    moves = Player("builtin").analyze(Game(), every_move=True).moves
    assert [m.value for m in moves] == pytest.approx([m["value"] for m in expected["moves"]])
    assert not any(move.few_visits for move in moves)
    assert any(move.few_visits for move in Player("builtin").analyze(Game()).moves)


def test_a_path_and_an_option_are_never_split(run, tmp_path):
    path = tmp_path / "lr=1,sims=2"
    path.write_bytes(bytes(run.model))
    assert Player(path, sims=7).analyze(Game()).nodes == 7
    with pytest.raises(ValueError, match="`sims` must be a whole number"):
        Player(path, sims="7,ms=5")


def test_a_model_that_an_export_would_replace_is_kept_aside(run, tmp_path):
    run.model.export(tmp_path / "agent.safetensors")
    with pytest.warns(UserWarning, match=r"kept as .*agent\.1\.safetensors"):
        run.model.export(tmp_path / "agent.safetensors", "onnx")
    assert (tmp_path / "agent.1.safetensors").read_bytes() == bytes(run.model)


def test_the_best_lines_are_those_of_the_command(command):
    expected = command("analyze", "builtin:sims=300", "--moves", "Ff", "--lines", 3)["moves"]
    analysis = Player("builtin", sims=300).analyze(Game(moves="Ff"), lines=3)
    assert [(m.move, m.pv) for m in analysis.moves] == [(m["move"], m["pv"]) for m in expected]
    assert len(analysis.moves) == 3 and analysis.moves[0].move == analysis.best
    for move in analysis.moves:
        assert move.pv[0] == move.move and len(move.pv) > 1
        assert sum(move.wdl) == pytest.approx(1) and move.lead is not None
    with pytest.raises(ValueError, match="`lines` must be"):
        Player("builtin").analyze(Game(), lines=0)


def test_only_a_model_searches_on_several_threads(run):
    player = Player("builtin", ms=5, threads=2)
    assert player.name == "builtin:ms=5,threads=2"
    analysis = player.analyze(Game(), lines=2)
    assert analysis.nodes > 0 and len(analysis.moves) == 2
    assert Player(run.model, ms=5, threads=2).choose(Game()) in range(6)
    assert awale.evaluate(player, "random", games=2).wins == 2
    for source in ["minimax", awale.Network(run.model.predict)]:
        with pytest.raises(ValueError, match="threads"):
            Player(source, ms=5, threads=2)


def test_a_player_keeps_to_its_clock_and_a_fallen_flag_is_a_forfeit(run):
    for source in ["minimax", "builtin"]:
        result = awale.evaluate(Player(source, tc="0.5+0.01"), "random", games=2)
        assert (result.wins, result.forfeits) == (2, 0)

    def slow(board, legal):
        time.sleep(0.1)
        return run.model.predict(board, legal)

    games, late = [], Player(awale.Network(slow), tc="0.05+0")
    result = awale.evaluate(late, "random", games=2, on_game=games.append)
    assert (result.losses, result.forfeits) == (2, 2)
    assert [game.winner for game in games] == ["north", "south"]
    assert all("flag fell" in game.forfeit for game in games)
    with pytest.raises(ValueError, match="`tc` must be"):
        Player("minimax", tc="soon")
