#!/usr/bin/env python3
"""AlphaZero from nothing, with a residual network in JAX and Awale's search.

Needs: pip install jax optax
"""

import argparse
import time
from collections import deque
from functools import partial

import jax
import jax.numpy as jnp
import numpy as np
import optax
from jax import Array

import awale

WIDTH, BLOCKS, COUNTS = 128, 2, 26  # A pit or a store is one-hot in 0 to 25 seeds.
GAMES, WINDOW, BATCH, REUSE = 256, 6, 512, 3
OPTIMIZER = optax.chain(optax.scale_by_adam(), optax.add_decayed_weights(0.05))

Layers = list[tuple[Array, Array]]


def initial_layers(key: Array) -> Layers:
    """Each block, and the heads, start at zero."""
    block = [(WIDTH, WIDTH, (2 / WIDTH) ** 0.5), (WIDTH, WIDTH, 0.0)]
    shapes = [(14 * COUNTS, WIDTH, 0.1), *block * BLOCKS, (WIDTH, 7, 0.0)]
    return [
        (scale * jax.random.normal(jax.random.fold_in(key, n), (ins, outs)), jnp.zeros(outs))
        for n, (ins, outs, scale) in enumerate(shapes)
    ]


def forward(layers: Layers, board: Array, legal: Array) -> tuple[Array, Array]:
    def dense(n: int, x: Array) -> Array:
        return x @ layers[n][0] + layers[n][1]

    counts = jnp.minimum(board, COUNTS - 1).astype(int)
    x = dense(0, jax.nn.one_hot(counts, COUNTS).reshape(len(board), -1))
    for n in range(1, 2 * BLOCKS, 2):
        x += dense(n + 1, jax.nn.relu(dense(n, jax.nn.relu(x))))
    out = dense(-1, jax.nn.relu(x))
    return jax.nn.log_softmax(jnp.where(legal > 0, out[:, :6], -1e9)), jnp.tanh(out[:, 6])


@jax.jit
def predict(layers: Layers, board: Array, legal: Array) -> tuple[Array, Array]:
    log_policy, value = forward(layers, board, legal)
    return jnp.exp(log_policy), value


@jax.jit
def learn(
    layers: Layers, state: optax.OptState, rate: float, batch: dict[str, Array]
) -> tuple[Layers, optax.OptState, Array]:
    def loss_of(layers: Layers) -> Array:
        log_policy, value = forward(layers, batch["board"], batch["legal"])
        return jnp.mean((value - batch["value"]) ** 2 - (batch["policy"] * log_policy).sum(1))

    loss, gradients = jax.value_and_grad(loss_of)(layers)
    steps, state = OPTIMIZER.update(gradients, state, layers)
    return jax.tree.map(lambda weights, step: weights - rate * step, layers, steps), state, loss


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=180, help="how long to learn")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--opponent", default="minimax:depth=8", help="of the closing match")
    parser.add_argument("--games", type=int, default=128, help="of the closing match")
    parser.add_argument("--sims", type=int, default=800, help="a move, in the closing match")
    args = parser.parse_args()

    layers, rng = initial_layers(jax.random.key(args.seed)), np.random.default_rng(args.seed)
    state, start = OPTIMIZER.init(layers), time.monotonic()
    window: deque[awale.SelfPlayData] = deque(maxlen=WINDOW)
    while (spent := time.monotonic() - start) < args.seconds:
        network = awale.Network(partial(predict, layers), rules="abapa")
        window.append(awale.self_play(network, GAMES, sims=16, seed=int(rng.integers(2**63))))
        names = ("board", "legal", "policy", "value")
        rows = {name: np.concatenate([data[name] for data in window]) for name in names}
        steps, rate = REUSE * len(window[-1]) // BATCH, 0.005 * (1 - spent / args.seconds)
        for drawn in rng.integers(len(rows["board"]), size=(steps, BATCH)):
            batch = {name: array[drawn] for name, array in rows.items()}
            layers, state, loss = learn(layers, state, rate, batch)
        print(f"{time.monotonic() - start:4.0f} s, loss {loss:.3f}", flush=True)

    network = awale.Network(partial(predict, layers), rules="abapa")
    player = awale.Player(network, name="the network", sims=args.sims)
    print(awale.evaluate(player, args.opponent, games=args.games, seed=args.seed))


if __name__ == "__main__":
    main()
