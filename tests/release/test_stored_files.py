"""What the last release stored opens whole. `.ci/promises` builds that release and runs this."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

OLD = [os.environ["RELEASE_AWALE"]]
NEW = [sys.executable, "-m", "awale"]


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(awale, line, expected=()):
    done = subprocess.run([*awale, *line.split()], capture_output=True, text=True)
    warnings = [note for note in done.stderr.splitlines() if "warning" in note]
    assert done.returncode == 0, done.stderr
    assert all(any(words in warning for words in expected) for warning in warnings), warnings
    return done.stdout


def answer(awale, line, expected=()):
    return json.loads(run(awale, f"{line} --json", expected))


def files(folder, pattern="*"):
    return {path: path.read_bytes() for path in Path(folder).rglob(pattern) if path.is_file()}


def holds(new, old):
    """Whether `new` is `old`, but for added fields."""
    if isinstance(old, dict):
        return all(holds(new[key], value) for key, value in old.items())
    if isinstance(old, list):
        return all(holds(*pair) for pair in zip(new, old, strict=True))
    return new == pytest.approx(old, abs=1e-4)


def test_a_finished_run_is_read_and_left_as_it_is():
    run(OLD, "train smoke --out R")
    before = files("R")
    assert "is finished, after 8 iterations" in run(NEW, "train R --resume")
    assert files("R") == before

    for model in ["R", *Path("R/checkpoints").iterdir()]:
        line = f"analyze {model}:sims=0 --moves FfBe"
        assert holds(answer(NEW, line), answer(OLD, line))
    old, new = (set(run(awale, "config R/config.toml").splitlines()) for awale in (OLD, NEW))
    assert old - new == {"side_weight = 0.0"}
    pages = [Path(run(awale, "report R", ["kept"]).strip()).read_text() for awale in (OLD, NEW)]
    assert pages[1].count("<circle") >= pages[0].count("<circle") > 0


def test_a_model_plays_the_games_that_it_did():
    run(OLD, "export builtin --rules abapa --format safetensors --out m.safetensors")
    games = []
    for awale in (OLD, NEW):
        Path("games.ogn").unlink(missing_ok=True)
        run(awale, "eval m.safetensors:sims=50 m.safetensors:level=6 --games 40 --ogn games.ogn")
        games.append([game["moves"] for game in answer(NEW, "replay games.ogn")])
    assert games[0] == games[1]


def test_a_paused_run_goes_on_with_its_rows_checkpoints_and_events():
    for _ in range(3):
        run(OLD, "train smoke --out R --resume --set max_seconds=1e-9")
    rows = Path("R/metrics.csv").read_text().splitlines()
    kept = files("R/checkpoints") | files("R/tensorboard")
    assert "Trained for" in run(NEW, "train R --resume --set max_seconds=0")

    after = Path("R/metrics.csv").read_text().splitlines()
    assert (len(rows), len(after)) == (4, 9)
    assert all(new.startswith(old) for old, new in zip(rows, after, strict=False))
    assert kept.items() <= files("R").items()
    assert answer(NEW, "eval R:sims=0 random")[0]["score"] > 0.8


@pytest.mark.parametrize("name", ["quick", "sprint", "awale", "abapa", "awari"])
def test_a_run_of_a_retuned_config_resumes_by_its_name(name):
    line = f"train {name} --resume --set max_seconds=1e-9"
    run(OLD, line)
    before = files("runs", "config.toml")
    run(NEW, line)
    assert files("runs", "config.toml") == before
    assert len(Path("runs", name, "metrics.csv").read_text().splitlines()) == 3


@pytest.mark.parametrize("base", ["smoke", "quick", "sprint"])
def test_a_sweep_is_not_trained_again(base):
    plan = f"base = '{base}'\nset.iterations = 2\ngrid.search.simulations = [2, 4]\n"
    Path("grid.toml").write_text(f"{plan}rating = {{ games = 10, simulations = 0 }}")
    old = answer(OLD, "sweep grid.toml")
    models, summary = files("runs", "*.safetensors"), Path("runs/grid/summary.csv").read_text()
    # Intervals now come from the likelihood, so the old tables are kept aside.
    for row in old["points"] + old["runs"]:
        del row["elo_low"], row["elo_high"]
    assert holds(answer(NEW, "sweep grid.toml", ["kept as", "keeps the values"]), old)
    assert Path("runs/grid/summary.1.csv").read_text() == summary
    assert files("runs", "*.safetensors") == models


def test_a_table_is_read_and_extended():
    run(OLD, "solve --seeds 6 --rules awari --out old.table")
    line = "solve --seeds 7 --rules awari --out"
    extended = answer(NEW, f"{line} old.table")["histogram"]
    assert extended == answer(OLD, f"{line} fresh.table")["histogram"]
    # The header spells the same rules by the preset that was named.
    assert Path("old.table").read_bytes()[256:] == Path("fresh.table").read_bytes()[256:]


def test_a_record_replays_to_the_same_games():
    run(OLD, "eval greedy random --games 20 --rules awale:cycle=split --ogn games.ogn")
    old = answer(OLD, "replay games.ogn")
    assert len(old) == 20 and holds(answer(NEW, "replay games.ogn"), old)
