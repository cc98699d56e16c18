"""What the PettingZoo and Gymnasium environments have in common."""

from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from awale._native import Game

RENDER_MODES = ["ansi", "human", "rgb_array"]
PITS = 6


def board_space(rules: str) -> spaces.Space[Any]:
    """Seed counts, laid out as `Game.board`."""
    start = Game(rules).board
    return spaces.Box(0, float(start.sum()), start.shape, np.float32)


def masked_board_space(rules: str) -> spaces.Space[Any]:
    """The board beside its legal actions, under the keys of PettingZoo's own board games."""
    mask = spaces.Box(0, 1, (PITS,), np.int8)
    return spaces.Dict(observation=board_space(rules), action_mask=mask)


def draw_seed(generator: np.random.Generator) -> int:
    """A seed for one game."""
    return int(generator.integers(2**63))


def check_fen(fen: object) -> str | None:
    """Returns the `fen` of a reset's options, unless it is of the wrong type."""
    if not isinstance(fen, str | None):
        raise TypeError(f"`fen` is a text, such as a game's `fen`, not {type(fen).__name__}")
    return fen


def check_render_mode(mode: str | None) -> str | None:
    """Returns `mode`, unless it is unknown."""
    if mode is not None and mode not in RENDER_MODES:
        raise ValueError(f"render_mode must be one of {RENDER_MODES} or None, not {mode!r}")
    return mode


def render(game: Game, mode: str | None) -> str | NDArray[np.uint8] | None:
    """Prints the diagram for "human", returns it for "ansi", and draws for "rgb_array"."""
    if mode == "rgb_array":
        return game._pixels()
    if mode == "human":
        print(game, end="\n\n")
    return str(game) if mode == "ansi" else None
