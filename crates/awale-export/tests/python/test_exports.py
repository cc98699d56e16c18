"""ONNX and the Python examples against the native code.

AWALE is the binary, and NATIVE_ANSWERS the folder that the `native_answers` example filled.
"""

import json
import os
import runpy
import subprocess
import sys
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import pytest

ANSWERS = Path(os.environ["NATIVE_ANSWERS"])
EXAMPLES = Path(__file__).parents[2] / "examples"
MODELS = json.loads((ANSWERS / "models.json").read_text())

every_model = pytest.mark.parametrize("model", MODELS, ids=lambda model: model["file"])


def column(model, name):
    return np.array([position[name] for position in model["positions"]], dtype=np.float32)


def export(model, folder):
    out = folder / "agent.onnx"
    command = [os.environ["AWALE"], "export", ANSWERS / model["file"], "--format", "onnx"]
    subprocess.run([*command, "--out", out], check=True)
    return str(out)


def assert_native(model, policy, value):
    np.testing.assert_allclose(policy, column(model, "policy"), rtol=0, atol=1e-4)
    np.testing.assert_allclose(value, column(model, "value"), rtol=0, atol=1e-4)
    assert not policy[column(model, "legal") == 0].any()


def assert_native_outcome(model, wdl=None, lead=None):
    if model["positions"][0]["wdl"] is None:
        assert wdl is None and lead is None
        return
    np.testing.assert_allclose(wdl, column(model, "wdl"), rtol=0, atol=1e-4)
    np.testing.assert_allclose(lead, column(model, "lead"), rtol=0, atol=1e-3)


@every_model
def test_onnxruntime_agrees(model, tmp_path):
    path = export(model, tmp_path)
    onnx.checker.check_model(path, full_check=True)
    session = onnxruntime.InferenceSession(path)
    assert session.get_modelmeta().custom_metadata_map["rules"] == model["rules"]
    inputs = {name: column(model, name) for name in ["board", "legal"]}
    outputs = session.run(None, inputs)
    assert_native(model, *outputs[:2])
    assert_native_outcome(model, *outputs[2:])


@every_model
def test_numpy_agrees(model):
    example = runpy.run_path(str(EXAMPLES / "with_numpy.py"))
    path = str(ANSWERS / model["file"])
    assert_native(model, *example["evaluate"](path, column(model, "board"), column(model, "legal")))
    assert_native_outcome(model, *example["outcome"](path, column(model, "board")))


def test_the_signature(tmp_path):
    session = onnxruntime.InferenceSession(export(MODELS[0], tmp_path))
    values = session.get_inputs() + session.get_outputs()
    assert [(value.name, value.shape) for value in values] == [
        ("board", ["batch", 14]),
        ("legal", ["batch", 6]),
        ("policy", ["batch", 6]),
        ("value", ["batch"]),
        ("wdl", ["batch", 3]),
        ("lead", ["batch"]),
    ]
    assert {value.type for value in values} == {"tensor(float)"}


@pytest.mark.parametrize("batch", [0, 1, 1000])
def test_rows_without_a_legal_move_get_zeros(batch, tmp_path):
    session = onnxruntime.InferenceSession(export(MODELS[0], tmp_path))
    inputs = {"board": np.ones((batch, 14), np.float32), "legal": np.zeros((batch, 6), np.float32)}
    policy, value = session.run(["policy", "value"], inputs)
    np.testing.assert_array_equal(policy, inputs["legal"], strict=True)
    assert value.shape == (batch,) and np.isfinite(value).all()


def test_any_number_is_read_as_the_nearest_count(tmp_path):
    session = onnxruntime.InferenceSession(export(MODELS[0], tmp_path))

    def answers(counts):
        board = np.repeat(np.array(counts, np.float32)[:, None], 14, axis=1)
        inputs = {"board": board, "legal": np.ones((len(counts), 6), np.float32)}
        return np.column_stack(session.run(["policy", "value"], inputs))

    given = answers([np.nan, -np.inf, -1, 3.9999, 4.0001, 1e30, np.inf])
    np.testing.assert_array_equal(given, answers([0, 0, 0, 4, 4, 96, 96]))
    assert len(np.unique(answers([0, 3, 4, 96]), axis=0)) == 4


def test_the_examples_play_the_native_move(tmp_path):
    def printed(*command):
        return subprocess.run(command, check=True, capture_output=True, text=True).stdout

    file = ANSWERS / MODELS[0]["file"]
    native = json.loads(printed(os.environ["AWALE"], "analyze", f"{file}:sims=0", "--json"))
    expected = f"play {native['best']}, value {native['value']:+.3f}\n"
    assert printed(sys.executable, EXAMPLES / "with_numpy.py", file) == expected
    onnx_file = export(MODELS[0], tmp_path)
    assert printed(sys.executable, EXAMPLES / "with_onnxruntime.py", onnx_file) == expected
