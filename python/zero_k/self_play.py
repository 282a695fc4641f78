"""A Gymnasium environment whose opponent is drawn from a pool: `gymnasium.make("zero_k.self_play:SelfPlay-v0")`."""

import math
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import gymnasium
import numpy as np

from .connection import Error
from .episodes import Turn
from .game import Game
from .gym import ZeroKEnv

# From an observation to an action, in the learner's own spaces.
Policy = Callable[[Any], Any]
SECOND_SEAT = "Seat"


@dataclass
class Opponent:
    # Without one, its name is an AI's.
    policy: Policy | None
    weight: float
    # How often the learner had each outcome against it.
    results: Counter[str] = field(default_factory=Counter)


class SelfPlayEnv(ZeroKEnv):
    """Whole games against `opponents`: names of AIs, or a table from a name to a policy, or to `None` for an AI.

    It also takes the arguments of `ZeroKEnv`. A warm engine is of use only while the same opponent comes again.
    """

    def __init__(
        self,
        opponents: Sequence[str] | Mapping[str, Policy | None] = (),
        render_mode: str | None = None,
        keep_warm: bool = False,
        **arguments: Any,
    ) -> None:
        _refuse_clashes(arguments, "opponent", "scenario")
        super().__init__(render_mode, keep_warm=keep_warm, **arguments)
        self._pool: dict[str, Opponent] = {}
        self._playing: tuple[str, Opponent] | None = None
        self._opponent_sees: Any = None
        self._is_counted = False
        names = [opponents] if isinstance(opponents, str) else opponents
        for name in names:
            self.add_opponent(name, opponents[name] if isinstance(opponents, Mapping) else None)

    def add_opponent(self, name: str, policy: Policy | None = None, weight: float = 1) -> None:
        """A policy is kept as it is given, so freeze a copy of one that goes on learning."""
        if name in self._pool:
            raise ValueError(f"the pool has {name!r} already; give each snapshot a name of its own")
        if not isinstance(name, str) or not (policy is None or callable(policy)):
            raise TypeError("an opponent is an AI's name, or a name and a function from an observation to an action")
        self._pool[name] = Opponent(policy, _checked(weight))

    def set_weight(self, name: str, weight: float) -> None:
        """Opponents are drawn in proportion to their weights. One with 0 is retired, and keeps its results."""
        self._opponent(name).weight = _checked(weight)

    @property
    def results(self) -> dict[str, Counter[str]]:
        """The learner's `win`, `draw` and `loss` against each. A void game or one that is left counts for nothing."""
        return {name: opponent.results.copy() for name, opponent in self._pool.items()}

    @property
    def opponent_game(self) -> Game:
        """The other seat, for a policy that reads a `Game`."""
        if len(seats := self._episodes.seats) < 2:
            raise Error("this episode's opponent is an AI, which has no seat", "impossible")
        return seats[1].game

    def _opponent(self, name: str) -> Opponent:
        if name not in self._pool:
            raise ValueError(f"unknown opponent {name!r}; the pool has {', '.join(self._pool) or 'none'}")
        return self._pool[name]

    def _draw(self) -> str:
        weights = np.array([opponent.weight for opponent in self._pool.values()], float)
        if not weights.any():
            raise ValueError("the pool has no opponent with a weight above 0; give `opponents`, or call add_opponent")
        return list(self._pool)[self.np_random.choice(len(weights), p=weights / weights.sum())]

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, dict[str, Any]]:
        """`options` may also name the `opponent`, and must with a `checkpoint`."""
        gymnasium.Env.reset(self, seed=seed)
        changes = dict(options or {})
        _refuse_clashes(changes, "scenario")
        if changes.get("checkpoint") and not changes.get("opponent"):
            raise ValueError("with a `checkpoint`, name the `opponent` that goes on with it")
        name = changes.pop("opponent", None) or self._draw()
        opponent = self._opponent(name)
        if not changes.get("checkpoint"):
            changes["opponent"] = name if opponent.policy is None else SECOND_SEAT
        self._playing, self._is_counted = (name, opponent), False
        self._episodes.seat_count = 1 if opponent.policy is None else 2
        observation, *_, info = self._learners(self._episodes.reset(seed, changes))
        return observation, info

    def step(self, action: Any) -> Turn:
        is_over = self.game.over
        assert self._playing
        policy = self._playing[1].policy
        others = [] if policy is None else [None if is_over else policy(self._opponent_sees)]
        return self._learners(self._episodes.step([action, *others]))

    def _learners(self, turns: list[Turn]) -> Turn:
        assert self._playing
        (name, opponent), info = self._playing, turns[0][4]
        info["opponent"], self._opponent_sees = name, turns[-1][0]
        if info["result"] and not info["void"] and not self._is_counted:
            opponent.results[info["result"]["outcome"]] += 1
            self._is_counted = True
        return turns[0]


def _checked(weight: float) -> float:
    if not 0 <= weight < math.inf:
        raise ValueError(f"a weight is a number from 0, and not {weight}")
    return weight


def _refuse_clashes(arguments: Mapping[str, Any], *names: str) -> None:
    if given := [name for name in names if arguments.get(name)]:
        raise ValueError(f"self-play is whole games against the pool's `opponents`, so it takes no `{given[0]}`")


gymnasium.register("SelfPlay-v0", entry_point=f"{__name__}:SelfPlayEnv", nondeterministic=True)
