"""Awale (Oware) for reinforcement learning: environments, players, training and evaluation.

Boards, actions, values and rewards are the mover's. Only notation speaks of South and North.
"""

import importlib
import importlib.util
from types import ModuleType
from typing import TYPE_CHECKING

from awale._evaluation import (
    AccuracyResult,
    MatchResult,
    SprtResult,
    Standing,
    accuracy,
    evaluate,
    tournament,
)
from awale._native import Game, Model, Step, VecEnv, __version__
from awale._network import Network
from awale._players import Analysis, MoveAnalysis, Player
from awale._records import PlayedGame, read_games
from awale._self_play import SelfPlayData, self_play
from awale._sweeps import SweepResult, sweep
from awale._training import Run, train

__all__ = [
    "AccuracyResult",
    "Analysis",
    "Game",
    "MatchResult",
    "Model",
    "MoveAnalysis",
    "Network",
    "PlayedGame",
    "Player",
    "Run",
    "SelfPlayData",
    "SprtResult",
    "Standing",
    "Step",
    "SweepResult",
    "VecEnv",
    "__version__",
    "accuracy",
    "evaluate",
    "read_games",
    "self_play",
    "sweep",
    "tournament",
    "train",
]

if TYPE_CHECKING:
    from awale import gymnasium as gymnasium
    from awale import pettingzoo as pettingzoo
    from awale import ray as ray


def _load_extra(name: str) -> ModuleType:
    """Imports the submodules that need another library, on their first use."""
    if name in ("gymnasium", "pettingzoo", "ray"):
        return importlib.import_module(f"awale.{name}")
    raise AttributeError(f"module 'awale' has no attribute {name!r}")


if not TYPE_CHECKING:
    __getattr__ = _load_extra

# `gymnasium.make("awale:awale/Awale-v0")` imports only this module, which must register the name.
# The environments load later, so that a Gymnasium too old for them does not break this import.
if importlib.util.find_spec("gymnasium") is not None:
    importlib.import_module("gymnasium").register(
        "awale/Awale-v0",
        entry_point="awale.gymnasium:AwaleEnv",
        vector_entry_point="awale.gymnasium:AwaleVectorEnv",
    )
