"""What the PettingZoo and Gymnasium environments have in common."""

from typing import Any

import numpy as np
from gymnasium import spaces

from awale._native import Game

RENDER_MODES = ["ansi", "human"]
PITS = 6


def board_space(rules: str) -> spaces.Space[Any]:
    """Seed counts, laid out as `Game.board`."""
    start = Game(rules).board
    return spaces.Box(0, float(start.sum()), start.shape, np.float32)


def check_render_mode(mode: str | None) -> str | None:
    """Returns `mode`, unless it is unknown."""
    if mode is not None and mode not in RENDER_MODES:
        raise ValueError(f"render_mode must be one of {RENDER_MODES} or None, not {mode!r}")
    return mode


def render(game: Game, mode: str | None) -> str | None:
    """Prints the diagram for "human", and returns it for "ansi"."""
    if mode == "human":
        print(game, end="\n\n")
    return str(game) if mode == "ansi" else None
