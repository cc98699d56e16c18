"""Against a cluster of several nodes on loopback, whose head has no CPU of its own."""

import importlib
import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import ray
from loopback_ray import NODE, add_worker, loopback_cluster

import awale
from awale.ray import _cluster, _folders, _self_play, _sweeps

LONG = {"iterations": 6, "self_play.games": 96, "search.simulations": 200}


@pytest.fixture(scope="module")
def cluster():
    with loopback_cluster(workers=2) as cluster:
        yield cluster


@pytest.fixture
def kill_a_worker(monkeypatch, tmp_path):
    """Makes the first worker to run a task die before it answers. Gives the file that it leaves."""
    grave = str(tmp_path / "killed")

    def arrange(module, task):
        module_name = module.__name__

        def doomed(*arguments):
            # Only this process is patched, so a worker finds the real task.
            answer = getattr(importlib.import_module(module_name), task)(*arguments)
            try:
                os.close(os.open(grave, os.O_CREAT | os.O_EXCL))
            except FileExistsError:
                return answer
            os.kill(os.getpid(), signal.SIGKILL)

        monkeypatch.setattr(module, task, doomed)
        return Path(grave)

    return arrange


def test_a_run_that_loses_a_worker_and_a_node_gives_the_local_model(
    cluster, kill_a_worker, tiny, tmp_path
):
    spare, killed = add_worker(cluster), kill_a_worker(_self_play, "play")

    def sabotage(metrics):
        if metrics["iteration"] == 4:
            cluster.remove_node(spare, allow_graceful=False)

    spread = awale.ray.train(tiny, tmp_path / "spread", overrides=LONG, progress=sabotage)
    assert killed.exists()
    assert bytes(spread.model) == bytes(awale.train(tiny, tmp_path / "local", overrides=LONG).model)


def test_a_sweep_in_turns_that_loses_a_worker_gives_the_local_results(
    cluster, kill_a_worker, sweep_file, tmp_path
):
    killed = kill_a_worker(_sweeps, "take_turn")
    spread = awale.ray.sweep(sweep_file, tmp_path / "spread", sync_seconds=0)
    local = awale.sweep(sweep_file, tmp_path / "local")
    assert killed.exists()
    assert spread.points == local.points
    for ours, theirs in zip(spread.runs, local.runs, strict=True):
        assert bytes(awale.Model.load(ours["folder"])) == bytes(awale.Model.load(theirs["folder"]))
    assert awale.sweep(sweep_file, tmp_path / "spread") == spread


def test_a_task_that_is_always_killed_is_given_up(cluster, tiny, tmp_path, monkeypatch):
    attempts = tmp_path / "attempts"

    def doomed(*arguments):
        with attempts.open("a") as file:
            file.write(".")
        os.kill(os.getpid(), signal.SIGKILL)

    monkeypatch.setattr(_cluster, "RETRIES", 2)
    monkeypatch.setattr(_self_play, "play", doomed)
    monkeypatch.setattr(_sweeps, "take_turn", doomed)
    # So few games make one task.
    with pytest.raises(RuntimeError, match=r"self-play failed: .*died"):
        awale.ray.train(tiny, tmp_path / "run", overrides={"self_play.games": 8})
    assert attempts.read_text() == "..."

    attempts.unlink()
    grid = "grid.search.simulations = [2]\nrating.games = 2"
    (tmp_path / "grid.toml").write_text(f"base = '{tiny}'\n{grid}")
    with pytest.warns(RuntimeWarning, match="died"):
        result = awale.ray.sweep(tmp_path / "grid.toml", tmp_path / "sweep")
    assert (attempts.read_text(), result.runs[0]["elo"]) == ("...", None)


def test_a_task_asks_for_the_memory_of_its_config(cluster, tiny, tmp_path, monkeypatch):
    def tell(*arguments):
        raise ValueError(ray.get_runtime_context().get_assigned_resources()["memory"])

    def of_a_turn(samples):
        grid = f"grid.replay.max_samples = [{samples}]\nset.iterations = 10000\nrating.games = 2"
        (tmp_path / "grid.toml").write_text(f"base = '{tiny}'\n{grid}")
        with pytest.warns(RuntimeWarning):
            result = awale.ray.sweep(tmp_path / "grid.toml", tmp_path / str(samples))
        return float(result.runs[0]["error"])

    def of_self_play(simulations):
        overrides = {"search.simulations": simulations}
        with pytest.raises(RuntimeError, match="self-play failed") as raised:
            awale.ray.train(tiny, tmp_path / f"run-{simulations}", overrides=overrides)
        return float(str(raised.value).split()[-1])

    monkeypatch.setattr(_self_play, "play", tell)
    monkeypatch.setattr(_sweeps, "take_turn", tell)
    assert 1e8 < of_a_turn(1000) < of_a_turn(1_000_000)
    assert 1e8 < of_self_play(4) < of_self_play(1000)


def test_a_task_asks_for_no_more_memory_than_a_node_that_can_run_it_has(cluster):
    def tell():
        return ray.get_runtime_context().get_assigned_resources()["memory"]

    # Ray itself would retry for ever a task that it killed for memory.
    assert _cluster.job(tell, 1, 0)._max_retries == 0
    without_cpus = cluster.add_node(num_cpus=0, memory=1 << 40, **NODE)
    try:
        assert ray.get(_cluster.job(tell, 1, 1 << 50).remote(), timeout=20) < 1 << 40
    finally:
        cluster.remove_node(without_cpus)


@pytest.fixture
def unshared(tmp_path, monkeypatch):
    """Works in a folder that the workers do not find."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(_cluster, "caller_folder", lambda: str(tmp_path / "missing"))


def test_a_relative_path_means_the_callers_file(cluster, run, tiny, command, tmp_path, monkeypatch):
    table = {"table": {"path": "here.table", "end_games": True, "positions": 0}}
    # The workers were started in another folder, and keep the table of an earlier call.
    for seeds in (2, 7):
        (tmp_path / str(seeds)).mkdir()
        monkeypatch.chdir(tmp_path / str(seeds))
        command("solve", "--seeds", seeds, "--out", "here.table")
        spread = awale.ray.train(tiny, "spread", overrides=table)
        assert bytes(spread.model) == bytes(awale.train(tiny, "local", overrides=table).model)

    run.model.export("here.safetensors")
    grid = "grid.evaluation.opponents = ['here.safetensors:sims=0']\nrating.games = 2"
    Path("grid.toml").write_text(f"base = '{spread.folder}/config.toml'\n{grid}")
    result = awale.ray.sweep("grid.toml")
    assert [run["error"] for run in result.runs] == [None]
    assert awale.sweep("grid.toml") == result


def test_a_file_that_workers_lack_fails_only_its_run(cluster, run, tiny, tmp_path, unshared):
    run.model.export("here.safetensors")
    grid = f"grid.network.start_from = ['here.safetensors', '{run.folder}']"
    (tmp_path / "grid.toml").write_text(f"base = '{tiny}'\n{grid}\nrating.games = 2")
    with pytest.warns(RuntimeWarning, match="here.safetensors.*same path on every node"):
        result = awale.ray.sweep("grid.toml")
    assert [run["elo"] is None for run in result.runs] == [True, False]


def test_a_table_that_workers_lack_is_named(cluster, tiny, command, unshared):
    command("solve", "--seeds", 3, "--out", "here.table")
    with pytest.raises(RuntimeError, match=r"Ray worker.*here\.table.*same path on every node"):
        awale.ray.train(tiny, overrides={"table": {"path": "here.table", "end_games": True}})


def test_what_the_cluster_cannot_do_is_refused(cluster, sweep_file, tiny, tmp_path, monkeypatch):
    with pytest.raises(ValueError, match="no node has 64 CPUs"):
        awale.ray.sweep(sweep_file, tmp_path / "sweep", cpus_per_run=64)
    monkeypatch.setattr(_self_play, "__version__", "0.0.0")
    with pytest.raises(RuntimeError, match=r"not 0\.0\.0: install one release"):
        awale.ray.train(tiny, tmp_path / "run")


def test_a_sweep_can_wait_for_a_node_that_fits(cluster, sweep_file, tmp_path, monkeypatch):
    monkeypatch.setattr(_sweeps, "_POLL_SECONDS", 0.1)
    with pytest.raises(ValueError, match=r"no node has 64 CPUs.*`wait_seconds`"):
        awale.ray.sweep(sweep_file, tmp_path / "sweep", cpus_per_run=64, wait_seconds=0.5)

    # This thread plays the autoscaler, because no other can add a node.
    with ThreadPoolExecutor() as pool:
        sweep = pool.submit(
            awale.ray.sweep, sweep_file, tmp_path / "sweep", cpus_per_run=2, wait_seconds=120
        )
        while 2 not in cpus_of_waiting_tasks():
            assert not sweep.done(), sweep.result()
            time.sleep(0.1)
        added = cluster.add_node(num_cpus=2, **NODE)
    assert [run["error"] for run in sweep.result().runs] == [None] * 4
    assert 64 not in cpus_of_waiting_tasks()
    cluster.remove_node(added)


def cpus_of_waiting_tasks():
    """What each asks for, where an autoscaler reads them."""
    reply = ray._private.worker.global_worker.gcs_client.get_all_resource_usage()
    demands = reply.resource_usage_data.resource_load_by_shape.resource_demands
    return [demand.shape["CPU"] for demand in demands]


def test_a_crash_between_two_renames_loses_nothing(tmp_path):
    _folders.unpack({"resume/state.bin": b"old"}, tmp_path / ".run.outgoing")
    _folders.unpack({"half": b""}, tmp_path / ".run.incoming")
    _folders.recover(tmp_path / "run")
    assert _folders.pack(tmp_path) == {"run/resume/state.bin": b"old"}


def test_what_a_user_adds_or_edits_during_a_turn_is_kept(tmp_path):
    run = tmp_path / "run"
    before = {"config.toml": b"a", "metrics.csv": b"1", "resume/1.bin": b"1", "model": b"1"}
    after = {"config.toml": b"a", "metrics.csv": b"12", "resume/2.bin": b"2", "model": b"2"}
    assert _folders.update(run, {}, before) == []
    users = {"config.toml": b"a # why", "plots/loss.svg": b"<svg/>", "metrics.1.csv": b"older"}
    _folders.unpack(users | {"metrics.csv": b"1,note"}, run)
    (run / "empty").mkdir()
    (run / "link").symlink_to("empty")

    notes = _folders.update(run, before, after)
    assert notes == ["metrics.csv was edited while the run trained; kept as metrics.2.csv"]
    assert _folders.pack(run) == after | users | {"metrics.2.csv": b"1,note"}
    assert (run / "link").is_symlink()
    assert (run / "empty").is_dir()
    assert list(tmp_path.iterdir()) == [run]
