"""Runs a model file with NumPy: python with_numpy.py model.safetensors"""

import json
import sys

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

Floats = NDArray[np.float32]


def evaluate(path: str, board: Floats, legal: Floats) -> tuple[Floats, Floats]:
    """The policy [batch, 6] and value [batch] for boards [batch, 14] and masks [batch, 6]."""
    with safe_open(path, framework="numpy") as file:
        architecture = json.loads(file.metadata()["awale"])["architecture"]
        layers = [
            (file.get_tensor(f"layers.{i}.weight"), file.get_tensor(f"layers.{i}.bias"))
            for i in range(len(architecture["hidden"]) + 1)
        ]

    buckets = architecture["buckets"]
    rows = np.arange(14) * buckets + np.minimum(board.astype(int), buckets - 1)
    weight, bias = layers[0]
    x = weight[rows].sum(axis=1) + bias
    for weight, bias in layers[1:]:
        x = np.maximum(x, 0) @ weight + bias

    logits = np.where(legal > 0, x[:, :6], -1e30)
    shares = np.exp(logits - logits.max(axis=1, keepdims=True))
    return legal * shares / shares.sum(axis=1, keepdims=True), np.tanh(x[:, 6])


if __name__ == "__main__":
    start = np.array([[4] * 12 + [0, 0]], dtype=np.float32)
    policy, value = evaluate(sys.argv[1], start, np.ones((1, 6), dtype=np.float32))
    print(f"play {'ABCDEF'[policy[0].argmax()]}, value {value[0]:+.3f}")
