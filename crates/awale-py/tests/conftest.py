import json
import subprocess
import sys
from pathlib import Path

import pytest

import awale

TINY = """\
iterations = 4
network.hidden = [16]
self_play.games = 48
search.simulations = 4
learner.batch_size = 128
evaluation.every = 2
evaluation.opponents = ["random"]
evaluation.games = 4
evaluation.final_games = 0
"""


@pytest.fixture(scope="session")
def repository():
    return Path(__file__).parents[3]


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    """The path of a config that trains in a moment."""
    path = tmp_path_factory.mktemp("config") / "tiny.toml"
    path.write_text(TINY)
    return path


@pytest.fixture(scope="session")
def run(tiny, tmp_path_factory):
    return awale.train(tiny, tmp_path_factory.mktemp("runs") / "tiny")


@pytest.fixture
def sweep_file(tiny, tmp_path):
    path = tmp_path / "grid.toml"
    rating = "[rating]\ngames = 10\nsimulations = 0\nbaselines = ['random']"
    path.write_text(f"base = '{tiny}'\nseeds = 2\ngrid.search.simulations = [2, 4]\n{rating}")
    return path


@pytest.fixture(scope="session")
def command():
    """Runs `awale ... --json`."""

    def run_command(*arguments):
        line = [sys.executable, "-m", "awale", *map(str, arguments), "--json"]
        return json.loads(subprocess.run(line, stdout=subprocess.PIPE, check=True).stdout)

    return run_command
