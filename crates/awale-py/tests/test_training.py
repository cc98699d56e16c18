import numpy as np
import pytest

import awale


def test_a_run_has_its_model_and_metrics(run):
    assert run.finished
    assert bytes(run.model) == (run.folder / "model.safetensors").read_bytes()
    assert run.metrics["iteration"].tolist() == [1, 2, 3, 4]
    assert np.isnan(run.metrics["score/random"]).tolist() == [True, False, True, False]


def test_a_run_that_a_callback_stops_resumes_to_the_same_model(run, tiny, tmp_path):
    def stop_at_two(metrics):
        if metrics["iteration"] == 2:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        awale.train(tiny, tmp_path, threads=1, progress=stop_at_two)
    with pytest.raises(ValueError, match="pass resume=True"):
        awale.train(tiny, tmp_path)
    rest = []
    assert bytes(awale.train(out=tmp_path, resume=True, progress=rest.append).model) == bytes(
        run.model
    )
    assert rest[-1]["iteration"] == 4
    assert rest[0]["iteration"] > 2


def test_overrides_take_python_values(tiny, tmp_path):
    overrides = {
        "iterations": np.int64(1),
        "network.hidden": (8, 8),
        "learner.learning_rate": 1e-5,
        "rules": {"preset": "abapa", "stop_at_majority": False},
    }
    model = awale.train(tiny, tmp_path, overrides=overrides).model
    assert (model.hidden, model.rules) == ([8, 8], "abapa:stop_at_majority=false")
    with pytest.raises(ValueError, match="did you mean `iterations`"):
        awale.train(tiny, tmp_path / "other", overrides={"iteratons": 1})


def test_a_sweep_gives_what_the_command_gives(sweep_file, tmp_path, command):
    result = awale.sweep(sweep_file, tmp_path / "python")
    assert result.points == command("sweep", sweep_file, "--out", tmp_path / "shell")["points"]
    assert awale.sweep(sweep_file, tmp_path / "python") == result
