"""Runs a model file with NumPy: python with_numpy.py model.safetensors"""

import json
import sys

import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open

Floats = NDArray[np.float32]
Rules = dict[str, str]
Moves = dict[int, tuple[int, list[int]]]

DEFAULTS = "max_capture_pits=4,over_limit=last,grand_slam=capture,avoid_grand_slam=false"
PRESETS = {
    "awale": "",
    "abapa": "max_capture_pits=6,grand_slam=no_capture",
    "awari": "max_capture_pits=6,avoid_grand_slam=true",
}
CLASSES = [0, 0, 1, 2, 3, 3, 4]


def moves(pits: list[int], rules: Rules) -> Moves:
    """For each legal pit, the seeds that it takes and the pits as the next mover sees them."""
    found: Moves = {}
    slams: Moves = {}
    limit = int(rules["max_capture_pits"])
    for pit in range(6):
        if pits[pit] <= (0 if any(pits[6:]) else 5 - pit):
            continue
        sown, last = [*pits[:pit], 0, *pits[pit + 1 :]], pit
        for seed in range(pits[pit]):
            last = (pit + 1 + seed % 11) % 12
            sown[last] += 1
        chain = 0
        while last - chain >= 6 and sown[last - chain] in (2, 3):
            chain += 1
        if chain > limit:
            chain = limit if rules["over_limit"] == "last" else 0
        taken = sum(sown[last + 1 - chain : last + 1])
        is_slam = 0 < taken == sum(sown[6:])
        if is_slam and rules["grand_slam"] == "no_capture":
            taken = chain = 0
        sown[last + 1 - chain : last + 1] = [0] * chain
        is_avoided = is_slam and rules["avoid_grand_slam"] == "true"
        (slams if is_avoided else found)[pit] = taken, sown[6:] + sown[:6]
    return found or slams


def gain(pits: list[int], plies: int, rules: Rules) -> int:
    """The seeds that the mover wins less those that it loses, in so many plies of best play."""
    if plies == 0:
        return 0
    worths = [taken - gain(after, plies - 1, rules) for taken, after in moves(pits, rules).values()]
    return max(worths, default=sum(pits[:6]) - sum(pits[6:]))


def active_inputs(board: list[int], buckets: int, lookahead: int, rules: Rules) -> list[int]:
    slots = [(min(seeds, buckets - 1), buckets) for seeds in board]
    legal = moves(board[:12], rules)
    for plies in range(min(max(lookahead, 1), 2), lookahead + 1):
        size = 26 if plies <= 2 else 14
        for pit in range(6):
            number = size - 1
            if pit in legal:
                taken, reply = legal[pit][0], gain(legal[pit][1], plies - 1, rules)
                exchange = 5 * CLASSES[min(taken, 6)] + CLASSES[min(max(reply, 0), 6)]
                number = exchange if plies <= 2 else min(max(taken - reply, -6), 6) + 6
            slots.append((number, size))
    numbers, sizes = np.array(slots).T
    return list(np.cumsum(sizes) - sizes + numbers)


def outputs(path: str, board: Floats) -> Floats:
    """The last layer's outputs for boards [batch, 14]."""
    with safe_open(path, framework="numpy") as file:
        about = json.loads(file.metadata()["awale"])
        layers = [
            (file.get_tensor(f"layers.{i}.weight"), file.get_tensor(f"layers.{i}.bias"))
            for i in range(len(about["architecture"]["hidden"]) + 1)
        ]
    preset, _, changes = about["rules"].partition(":")
    options = f"{DEFAULTS},{PRESETS[preset]},{changes}".split(",")
    rules = dict(option.split("=") for option in options if option)
    buckets, lookahead = about["architecture"]["buckets"], about["architecture"].get("lookahead", 0)

    rows = [active_inputs(row, buckets, lookahead, rules) for row in board.astype(int).tolist()]
    weight, bias = layers[0]
    x: Floats = weight[np.array(rows)].sum(axis=1) + bias
    for weight, bias in layers[1:]:
        x = np.maximum(x, 0) @ weight + bias
    return x


def value_of(x: Floats, board: Floats) -> Floats:
    lead, has_forecast = board[:, 12] - board[:, 13], x.shape[1] > 7
    is_decided = has_forecast & (abs(lead) > board[:, :12].sum(axis=1))
    return np.where(is_decided, np.sign(lead), np.tanh(x[:, 6]))


def evaluate(path: str, board: Floats, legal: Floats) -> tuple[Floats, Floats]:
    """The policy [batch, 6] and value [batch] for boards [batch, 14] and masks [batch, 6]."""
    x = outputs(path, board)
    logits = np.where(legal > 0, x[:, :6], -1e30)
    shares = np.exp(logits - logits.max(axis=1, keepdims=True))
    return legal * shares / shares.sum(axis=1, keepdims=True), value_of(x, board)


def outcome(path: str, board: Floats) -> tuple[Floats, Floats] | tuple[None, None]:
    """The chances of a win, a draw and a loss [batch, 3], and the final lead [batch]."""
    x, in_play = outputs(path, board), board[:, :12].sum(axis=1)
    if x.shape[1] == 7:
        return None, None
    value = value_of(x, board)
    draw = np.minimum(0.5 + 0.5 * np.tanh(x[:, 7] / 2), 1 - abs(value))
    wdl = np.column_stack([(1 - draw + value) / 2, draw, (1 - draw - value) / 2]).clip(0)
    return wdl, board[:, 12] - board[:, 13] + np.clip(8 * x[:, 8], -in_play, in_play)


if __name__ == "__main__":
    start = np.array([[4] * 12 + [0, 0]], dtype=np.float32)
    policy, value = evaluate(sys.argv[1], start, np.ones((1, 6), dtype=np.float32))
    print(f"play {'ABCDEF'[policy[0].argmax()]}, value {value[0]:+.3f}")
