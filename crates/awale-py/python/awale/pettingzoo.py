"""Awale as a PettingZoo AEC environment."""

from typing import Any

from awale._extras import require

require("pettingzoo")

import numpy as np
from gymnasium import spaces
from gymnasium.utils import seeding
from numpy.typing import NDArray
from pettingzoo import AECEnv
from pettingzoo.utils import wrappers

from awale import _spaces
from awale._native import Game, start_game

__all__ = ["env", "raw_env"]

_SIDES = {"player_0": "south", "player_1": "north"}
_AGENTS = {side: agent for agent, side in _SIDES.items()}
_Observation = dict[str, NDArray[Any]]


def env(
    rules: str = "awale", render_mode: str | None = None, *, opening_plies: int = 0
) -> AECEnv[str, _Observation, Any]:
    """`raw_env` in the wrappers of PettingZoo's own board games: an illegal action loses."""
    raw = raw_env(rules, render_mode, opening_plies=opening_plies)
    forgiving = wrappers.TerminateIllegalWrapper(raw, illegal_reward=-1)
    return wrappers.OrderEnforcingWrapper(wrappers.AssertOutOfBoundsWrapper(forgiving))


class raw_env(AECEnv[str, _Observation, Any]):  # noqa: N801 - PettingZoo's convention
    """`player_0` is South and moves first. Each agent sees the board from its own side.

    The reward is 1, 0 or -1 at the end. An illegal action raises `ValueError`. Each game begins
    with `opening_plies` random moves.
    """

    metadata = {
        "name": "awale_v0",
        "render_modes": _spaces.RENDER_MODES,
        "is_parallelizable": False,
        "render_fps": 1,
    }

    def __init__(
        self, rules: str = "awale", render_mode: str | None = None, *, opening_plies: int = 0
    ) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self.render_mode = _spaces.check_render_mode(render_mode)
        self._game = start_game(rules, None, opening_plies, 0)
        self._opening_plies = opening_plies
        self._generator: np.random.Generator | None = None
        self.possible_agents = list(_SIDES)
        self.action_spaces = {agent: spaces.Discrete(_spaces.PITS) for agent in _SIDES}
        self.observation_spaces = {agent: _spaces.masked_board_space(rules) for agent in _SIDES}

    @property
    def game(self) -> Game:
        """A copy of the game, to draw or to hand to a `Player`."""
        return self._game.copy()

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        """A dict of `observation`, the 14 seed counts, and `action_mask`."""
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        """The agent's six pits, in sowing order."""
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Starts a game from `options["fen"]`, or else after an opening that `seed` decides."""
        if seed is not None or self._generator is None:
            self._generator = seeding.np_random(None if seed is None else int(seed) % 2**64)[0]
        fen = _spaces.check_fen((options or {}).get("fen"))
        own_seed = _spaces.draw_seed(self._generator)
        self._game = start_game(self._game.rules, fen, self._opening_plies, own_seed)
        self.agents = list(self.possible_agents)
        self.agent_selection = _AGENTS[self._game.mover]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos = {agent: {} for agent in self.agents}
        self._show()

    def observe(self, agent: str) -> _Observation:
        """The mask is all zeros for the agent whose turn it is not."""
        mask = self._game.legal * (_SIDES[agent] == self._game.mover)
        board = self._game.board_of(_SIDES[agent])
        return {"observation": board, "action_mask": mask.astype(np.int8)}

    def step(self, action: Any) -> None:
        """Plays for the agent whose turn it is. One that is done must pass `None`."""
        if self.terminations[self.agent_selection] or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
            return
        if isinstance(action, str):
            # `Game.play` would take several letters, and so move for the opponent too.
            raise TypeError(f"an action is an integer from 0 to 5, not {action!r}")
        self._game.play(action)
        self.agent_selection = _AGENTS[self._game.mover]
        if (winner := self._game.winner) is not None:
            for agent, side in _SIDES.items():
                self.rewards[agent] = {side: 1.0, "draw": 0.0}.get(winner, -1.0)
                self.terminations[agent] = True
                self.infos[agent] = {"end": self._game.end}
            self._accumulate_rewards()
        self._show()

    def render(self) -> Any:
        """The board as text or as a picture."""
        return _spaces.render(self._game, self.render_mode)

    def close(self) -> None:
        """There is nothing to release."""

    def _show(self) -> None:
        if self.render_mode == "human":
            self.render()
