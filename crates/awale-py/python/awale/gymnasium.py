"""Awale as a Gymnasium environment: the agent plays one side against any of our players."""

import copy
from collections.abc import Sequence
from typing import Any

from awale._extras import require

require("gymnasium")

import gymnasium
import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.spaces import Discrete
from gymnasium.utils import seeding
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import NDArray

from awale import _spaces
from awale._native import Duels, Game
from awale._players import PlayerLike, as_player

__all__ = ["AwaleEnv", "AwaleVectorEnv"]

_Floats = NDArray[np.float32]
_Flags = NDArray[np.bool_]
_Info = dict[str, Any]


class _Dueling:
    """Holds an environment's games. A deep copy keeps them, and a pickle only their terms."""

    def _open(self, count: int, opponent: PlayerLike, rules: str | None, side: str) -> None:
        player = as_player(opponent)
        self._terms = (count, player, rules, side)
        self._duels = Duels(count, player._contender, rules, side)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_duels"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._open(*self._terms)

    def __deepcopy__(self, memo: dict[int, Any]) -> "_Dueling":
        twin = memo[id(self)] = object.__new__(type(self))
        # The copied games share their opponent, whose files need not be read again.
        memo[id(self._terms)] = self._terms
        vars(twin).update(copy.deepcopy(vars(self), memo))
        return twin


class AwaleEnv(_Dueling, gymnasium.Env[_Floats, Any]):
    """One step is the agent's action and the opponent's reply.

    The observation is the 14 seed counts from the agent's side, and `info["action_mask"]` its
    legal actions. The reward is 1, 0 or -1 at the end, and an illegal action loses at once.
    `side` is "south", which moves first, "north", or "random" for each game.
    """

    metadata = {"render_modes": _spaces.RENDER_MODES, "render_fps": 1}

    def __init__(
        self,
        opponent: PlayerLike = "random",
        rules: str | None = None,
        side: str = "south",
        render_mode: str | None = None,
    ) -> None:
        self.render_mode = _spaces.check_render_mode(render_mode)
        self._open(1, opponent, rules, side)
        self._mask = np.zeros(_spaces.PITS, np.int8)
        self.observation_space = _spaces.board_space(self._duels.rules)
        self.action_space = Discrete(_spaces.PITS)

    @property
    def game(self) -> Game:
        """A copy of the game, to draw or to hand to a `Player`."""
        return self._duels.game(0)

    def action_masks(self) -> _Flags:
        """The legal actions, as sb3-contrib's MaskablePPO asks for them."""
        return self._mask.astype(np.bool_)

    def reset(
        self, *, seed: int | None = None, options: _Info | None = None
    ) -> tuple[_Floats, _Info]:
        """Starts a game. If the agent is North, South has already moved."""
        super().reset(seed=seed)
        board, legal, *_ = self._duels.reset([_draw_seed(self.np_random)])
        return board[0], self._observed(legal[0], illegal=False)

    def step(self, action: Any) -> tuple[_Floats, float, bool, bool, _Info]:
        """Plays the action and the reply. No game is ever truncated."""
        if not (self._duels.is_ready and self._mask.any()):
            raise ResetNeeded("no game is under way: call reset() first")
        board, legal, reward, over, illegal = self._duels.step(np.ravel(action))
        info = self._observed(legal[0], bool(illegal[0]))
        return board[0], float(reward[0]), bool(over[0]), False, info

    def render(self) -> Any:
        """The board as text."""
        return _spaces.render(self.game, self.render_mode)

    def _observed(self, legal: _Floats, illegal: bool) -> _Info:
        self._mask = legal.astype(np.int8)
        if self.render_mode == "human":
            self.render()
        return {"action_mask": self._mask.copy(), "illegal_action": illegal}


class AwaleVectorEnv(_Dueling, VectorEnv[_Floats, Any, NDArray[Any]]):
    """`num_envs` games of `AwaleEnv`, whose replies are searched in parallel.

    The step after a game's last ignores its action and restarts it.
    """

    metadata = AwaleEnv.metadata | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self,
        num_envs: int = 1,
        opponent: PlayerLike = "random",
        rules: str | None = None,
        side: str = "south",
        render_mode: str | None = None,
    ) -> None:
        self.render_mode = _spaces.check_render_mode(render_mode)
        self._open(num_envs, opponent, rules, side)
        # Of the games that were given a seed of their own.
        self._generators: dict[int, np.random.Generator] = {}
        self.num_envs = num_envs
        self.single_observation_space = _spaces.board_space(self._duels.rules)
        self.single_action_space = Discrete(_spaces.PITS)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

    def reset(
        self, *, seed: int | Sequence[int | None] | None = None, options: _Info | None = None
    ) -> tuple[_Floats, _Info]:
        """Restarts every game, or only those marked in `options["reset_mask"]`."""
        chosen = np.asarray((options or {}).get("reset_mask", np.ones(self.num_envs, np.bool_)))
        if chosen.shape != (self.num_envs,) or chosen.dtype != np.bool_:
            raise ValueError(f"reset_mask must be a bool array of shape ({self.num_envs},)")
        self._seed(seed)
        seeds = [
            _draw_seed(self._generators.get(game, self.np_random)) if restarts else None
            for game, restarts in enumerate(chosen)
        ]
        board, legal, _, _, illegal = self._duels.reset(seeds)
        return board, self._observed(legal, illegal)

    def step(self, actions: Any) -> tuple[_Floats, _Floats, _Flags, _Flags, _Info]:
        """Plays an action and its reply in each game. No game is ever truncated."""
        if not self._duels.is_ready:
            raise ResetNeeded("no game is under way: call reset() first")
        board, legal, reward, over, illegal = self._duels.step(actions)
        return board, reward, over, np.zeros_like(over), self._observed(legal, illegal)

    def render(self) -> Any:
        """Each board as text."""
        games = map(self._duels.game, range(self.num_envs))
        frames = tuple(_spaces.render(game, self.render_mode) for game in games)
        return frames if self.render_mode == "ansi" else None

    def _seed(self, seed: int | Sequence[int | None] | None) -> None:
        if isinstance(seed, Sequence):
            if len(seed) != self.num_envs:
                raise ValueError(f"expected one seed or {self.num_envs}, got {len(seed)}")
            self._generators |= {
                game: seeding.np_random(own)[0] for game, own in enumerate(seed) if own is not None
            }
        elif seed is not None:
            super().reset(seed=seed)
            self._generators = {}

    def _observed(self, legal: _Floats, illegal: _Flags) -> _Info:
        if self.render_mode == "human":
            self.render()
        info: _Info = {"action_mask": legal.astype(np.int8), "illegal_action": illegal}
        # Gymnasium marks, under `_key`, which games have a `key`.
        return info | {f"_{key}": np.ones(self.num_envs, np.bool_) for key in info}


def _draw_seed(generator: np.random.Generator) -> int:
    return int(generator.integers(2**63))
