"""A PettingZoo parallel environment: `zero_k.zoo.parallel_env()`."""

from typing import Any

from gymnasium import Space
from pettingzoo import ParallelEnv

from . import rendering
from .episodes import Episodes
from .game import Game


class ZeroKParallelEnv(ParallelEnv[str, Any, Any]):
    """Two sides of `team_size` seats. The first side has the lower numbers. It takes the arguments of `Episodes`."""

    metadata = {"name": "zero_k_v0", "render_modes": rendering.MODES}

    def __init__(self, team_size: int = 1, render_mode: str | None = None, **arguments: Any) -> None:
        seats = {"allies": ["Seat"] * (team_size - 1), "enemies": ["Seat"] * team_size}
        arguments["setup"] = (arguments.get("setup") or {}) | seats
        self._episodes = Episodes(2 * team_size, **arguments)
        self.render_mode = rendering.checked(render_mode)
        self.possible_agents = [f"player_{number}" for number in range(2 * team_size)]
        self.agents: list[str] = []
        interface = self._episodes.interface
        self.observation_spaces = {agent: interface.observation_space() for agent in self.possible_agents}
        self.action_spaces = {agent: interface.action_space() for agent in self.possible_agents}

    def observation_space(self, agent: str) -> Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> Space[Any]:
        return self.action_spaces[agent]

    def game(self, agent: str) -> Game:
        return self._episodes.seats[self.possible_agents.index(agent)].game

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> Any:
        """`options` hold for this episode: a `checkpoint` to start from, or arguments of `Manager.start`."""
        # PettingZoo's own check passes an option of this name.
        meant = {name: value for name, value in (options or {}).items() if name != "options"}
        observations, *_, infos = self._by_agent(self._episodes.reset(seed, meant))
        self.agents = list(self.possible_agents)
        return observations, infos

    def step(self, actions: dict[str, Any]) -> Any:
        if unknown := actions.keys() - set(self.possible_agents):
            raise ValueError(f"unknown agent {unknown.pop()!r}; the agents are {', '.join(self.possible_agents)}")
        parts = self._by_agent(self._episodes.step([actions.get(agent) for agent in self.possible_agents]))
        _, _, terminated, truncated, _ = parts
        self.agents = [agent for agent in self.agents if not terminated[agent] and not truncated[agent]]
        return parts

    def _by_agent(self, turns: list[Any]) -> tuple[dict[str, Any], ...]:
        return tuple(dict(zip(self.possible_agents, part, strict=True)) for part in zip(*turns, strict=True))

    def render(self) -> Any:
        """The map as `player_0` knows it."""
        return rendering.render(self.game("player_0"), self.render_mode) if self.render_mode else None

    def close(self) -> None:
        self._episodes.close()


parallel_env = ZeroKParallelEnv
