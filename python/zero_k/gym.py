"""A Gymnasium environment: `gymnasium.make("zero_k.gym:ZeroK-v0", scenario="fight")`."""

from typing import Any

import gymnasium

from . import rendering
from .episodes import Episodes, Turn
from .game import Game
from .interface import COLUMNS, FIGURES, LAYERS, VERBS

__all__ = ["COLUMNS", "FIGURES", "LAYERS", "VERBS", "ZeroKEnv"]


class ZeroKEnv(gymnasium.Env[Any, Any]):
    """One seat against an AI or in a scenario. It takes the arguments of `Episodes`."""

    metadata = {"render_modes": rendering.MODES, "render_fps": 1}

    def __init__(self, render_mode: str | None = None, **arguments: Any) -> None:
        self.render_mode, self._episodes = rendering.checked(render_mode), Episodes(1, **arguments)
        interface = self._episodes.interface
        self.observation_space, self.action_space = interface.observation_space(), interface.action_space()

    @property
    def game(self) -> Game:
        """The episode's, for its `manual`, a `checkpoint` or any tool."""
        return self._episodes.seats[0].game

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, dict[str, Any]]:
        """`options` hold for this episode: a `checkpoint` to start from, or arguments of `Manager.start`."""
        super().reset(seed=seed)
        [(observation, *_, info)] = self._episodes.reset(seed, options or {})
        return observation, info

    def step(self, action: Any) -> Turn:
        return self._episodes.step([action])[0]

    def render(self) -> Any:
        return rendering.render(self.game, self.render_mode) if self.render_mode else None

    def close(self) -> None:
        self._episodes.close()


# Only Recoil repeats a game from a seed.
gymnasium.register("ZeroK-v0", entry_point=f"{__name__}:ZeroKEnv", nondeterministic=True)
