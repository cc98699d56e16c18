import copy
import pickle
import sys
import threading
import time

import numpy as np
import pytest

import awale

FIELDS = ["board", "legal", "reward", "done", "final_board"]


def random_actions(step, rng):
    return (rng.random(step.legal.shape) + step.legal).argmax(axis=1)


def assert_same(one, other):
    for field in FIELDS:
        np.testing.assert_array_equal(getattr(one, field), getattr(other, field))


@pytest.mark.parametrize("rules", ["awale", "awari", "abapa:seeds_per_pit=2"])
def test_it_plays_as_single_games_do(rules):
    env, rng = awale.VecEnv(8, rules=rules), np.random.default_rng(0)
    step, games, ended = env.reset(), [awale.Game(rules) for _ in range(8)], 0
    for _ in range(400):
        actions = random_actions(step, rng)
        step = env.step(actions)
        for row, game in enumerate(games):
            mover = game.mover
            game.play(actions[row])
            assert step.done[row] == (game.end is not None)
            assert step.reward[row] == {mover: 1, "draw": 0, None: 0}.get(game.winner, -1)
            assert (step.final_board[row] == game.board * step.done[row]).all()
            if game.end:
                games[row], ended = awale.Game(rules), ended + 1
        assert (step.board == [game.board for game in games]).all()
        assert (step.legal == [game.legal for game in games]).all()
    assert ended > 8
    assert [getattr(step, field).dtype for field in FIELDS] == ["f4", "f4", "f4", "?", "f4"]


def test_kept_arrays_and_views_never_change():
    env, rng, kept = awale.VecEnv(16), np.random.default_rng(1), []
    step = env.reset()
    for ply in range(300):
        step = env.step(random_actions(step, rng))
        if ply % 3 == 0:
            view = getattr(step, FIELDS[ply % 5])[1:]
            kept.append((view, view.copy()))
    env.reset()
    del env, step
    assert all((view == then).all() for view, then in kept)


def test_writing_to_a_result_leaves_the_games_alone():
    env = awale.VecEnv(2)
    env.reset().board[:] = 9
    assert_same(env.step([0, 1]), awale.VecEnv(2).step([0, 1]))


@pytest.mark.parametrize(
    ("actions", "error", "message"),
    [
        ([1, 0], ValueError, "action 0 is illegal in game 1"),
        ([1, 6], ValueError, "action 6 is illegal in game 1"),
        ([1, 257], ValueError, "action 257"),
        ([-1, 1], ValueError, "action -1 is illegal in game 0"),
        (np.array([1, 2**64 - 1], np.uint64), ValueError, str(2**64 - 1)),
        ([1], ValueError, r"shape \(2,\)"),
        ([[1], [1]], ValueError, r"not \(2, 1\)"),
        (None, ValueError, "shape"),
        ([1.0, 1.0], TypeError, "float64"),
        ([True, True], TypeError, "bool"),
        (["A", "B"], TypeError, "integer dtype"),
    ],
)
def test_bad_actions_change_nothing(actions, error, message):
    env = awale.VecEnv(2)
    env.step([0, 0])
    env.step([0, 0])
    twin = copy.deepcopy(env)
    with pytest.raises(error, match=message):
        env.step(actions)
    assert_same(env.step([1, 2]), twin.step([1, 2]))


@pytest.mark.parametrize("dtype", ["u1", "i1", "i2", "i4", "u4", "i8", "u8", ">i8"])
def test_any_integer_array_will_do(dtype):
    expected, actions = awale.VecEnv(3).step([4, 2, 0]), np.arange(5).astype(dtype)[::-2]
    assert_same(awale.VecEnv(3).step(actions), expected)
    assert_same(awale.VecEnv(3).step(actions.copy()), expected)
    assert_same(pickle.loads(pickle.dumps(expected)), expected)


@pytest.mark.parametrize("n", [0, -1, 10**12])
def test_impossible_sizes_are_refused(n):
    with pytest.raises(ValueError, match="`n` must be a whole number from 1"):
        awale.VecEnv(n)


def test_a_step_releases_the_gil_and_refuses_a_second_thread():
    env, actions, refusals = awale.VecEnv(8192), np.zeros(8192, int), []
    deadline = time.monotonic() + 120

    def step_until_refused():
        while not refusals and time.monotonic() < deadline:
            try:
                env.reset()
                env.step(actions)
            except RuntimeError as refusal:
                refusals.append(str(refusal))
            except ValueError:
                pass  # The other thread moved in between.

    # Python itself will not switch threads, so only a released GIL lets two meet.
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        other = threading.Thread(target=step_until_refused)
        other.start()
        step_until_refused()
        other.join()
    finally:
        sys.setswitchinterval(interval)
    assert "another thread" in refusals[0]
