"""Signals, forks and missing libraries, each in a process of its own."""

import os
import select
import signal
import subprocess
import sys
import time

import pytest

PATIENCE = 120


@pytest.mark.parametrize(
    "call",
    [
        "awale.evaluate('minimax:depth=40', 'random')",
        "awale.evaluate(lambda game: game.actions[0], 'random', games=1_000_000)",
        "awale.Player('rollout:ms=1000000').analyze(awale.Game())",
        "awale.train('smoke', overrides={'iterations': 10**7})",
        "awale.sweep('long.toml')",
        "awale.self_play('builtin', 2000, sims=100_000)",
        "awale.self_play('minimax:depth=10', 5000)",
        "awale.Player('builtin:ms=1000000,threads=2').analyze(awale.Game())",
        "awale.self_play('minimax:depth=40', 2)",
        "awale.self_play(network, 2000, sims=1000)",
        "awale.evaluate(network, 'random', games=100_000)",
        "awale.Player(network, ms=1_000_000).analyze(awale.Game())",
        "awale.gymnasium.AwaleEnv('minimax:depth=40', side='north').reset()",
    ],
)
def test_ctrl_c_stops_a_long_call(call, tmp_path):
    (tmp_path / "long.toml").write_text("base = 'smoke'\nseeds = 2\nset.iterations = 1e7")
    script = f"""
import signal, awale, awale.gymnasium
signal.signal(signal.SIGINT, signal.default_int_handler)
network = awale.Network(awale.Model.load("builtin").predict)
try:
    print("ready", flush=True)
    {call}
except KeyboardInterrupt:
    print("stopped", awale.evaluate("random", "random", games=2).distinct_games)
"""
    child = subprocess.Popen([sys.executable, "-c", script], cwd=tmp_path, stdout=subprocess.PIPE)
    try:
        assert child.stdout.readline() == b"ready\n"
        time.sleep(0.5)
        child.send_signal(signal.SIGINT)
        assert child.communicate(timeout=PATIENCE)[0] == b"stopped 2\n"
    finally:
        child.kill()


def python(script):
    line = [sys.executable, "-c", script]
    return subprocess.run(line, capture_output=True, text=True, timeout=PATIENCE)


def test_threaded_work_goes_on_after_a_fork():
    script = """
import multiprocessing, awale
def work():
    board = awale.VecEnv(20_000).step([2] * 20_000).board
    return float(board.sum()), awale.evaluate("greedy", "random", games=10)
before = work()
with multiprocessing.get_context("fork").Pool(1) as pool:
    print(pool.apply(work) == before)
"""
    assert python(script).stdout == "True\n"


def test_an_outside_engine_belongs_to_the_process_that_started_it(tmp_path):
    engine = tmp_path / "engine.sh"
    engine.write_text(
        "while read -r line; do case $line in\n"
        "uci) echo uciok;; isready) echo readyok;; go*) echo bestmove A;;\n"
        "esac; done\n"
    )
    script = f"""
import multiprocessing, awale
player = awale.Player("uci:cmd=sh '{engine}',depth=1")
def drop():
    global player
    del player
player.analyze(awale.Game())
with multiprocessing.get_context("fork").Pool(1) as pool:
    pool.apply(drop)
    player.analyze(awale.Game())
    drop()
    print("ended")
"""
    result = python(script)
    assert result.stdout == "ended\n", result.stderr


def test_a_clock_runs_on_through_a_game_of_choices_or_of_steps(tmp_path):
    log, engine = tmp_path / "log", tmp_path / "engine.sh"
    engine.write_text(
        "while read -r line; do case $line in\n"
        "uci) echo uciok;; isready) echo readyok;;\n"
        "*moves\\ ?) move=a;; *moves\\ ???) move=b;; *moves*) move=c;;\n"
        f"go*) echo $line >>'{log}'; echo bestmove $move;;\n"
        "esac; done\n"
    )
    script = f"""
import gymnasium, awale
player = awale.Player("uci:cmd=sh '{engine}',tc=1000+1000")
for moves in ["A", "AaB", "AaBbC", "B", "B"]:
    player.choose(awale.Game("abapa", moves=moves))
env = gymnasium.make("awale:awale/Awale-v0", opponent=player, rules="abapa")
for steps in [3, 1]:
    env.reset()
    for action in range(steps):
        env.step(action)
"""
    python(script)
    clocks = [round(int(line.split()[4]) / 1e6) for line in log.read_text().splitlines()]
    assert clocks == [1, 2, 3, 1, 1, 1, 2, 3, 1]


@pytest.mark.parametrize("forks", [False, True])
def test_an_outside_engine_ends_when_its_python_is_killed(forks, tmp_path):
    # The engine is deaf once it has moved. It and its child hold this pipe open while they live.
    os.mkfifo(tmp_path / "alive")
    (tmp_path / "engine.sh").write_text(
        "exec 3>alive\n"
        "while read -r line; do case $line in\n"
        "uci) echo uciok;; isready) echo readyok;; go*) echo bestmove A; sleep 100; exit;;\n"
        "esac; done\n"
    )
    script = f"""
import os, sys, awale
player = awale.Player("uci:cmd=sh engine.sh,depth=1")
player.choose(awale.Game())
if not {forks} or os.fork():
    print("ready", flush=True)
sys.stdin.read()
os._exit(0)
"""
    alive = os.open(tmp_path / "alive", os.O_RDONLY | os.O_NONBLOCK)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    # The fork lives on, with the engine's pipes, until its input is closed at the end.
    with subprocess.Popen([sys.executable, "-c", script], cwd=tmp_path, **pipes) as child:
        assert child.stdout.readline() == b"ready\n"
        assert not select.select([alive], [], [], 0)[0]
        child.kill()
        child.wait()
        assert select.select([alive], [], [], 20)[0]
    os.close(alive)


@pytest.mark.parametrize("library", ["gymnasium", "pettingzoo", "ray"])
def test_a_missing_library_is_named_only_when_needed(library):
    script = f"""
import sys
sys.modules["{library}"] = None
import awale
print(len(awale.VecEnv(3)))
awale.{library}
"""
    result = python(script)
    assert result.stdout == "3\n"
    assert f'pip install "awale[{library}]"' in result.stderr
