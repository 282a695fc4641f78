"""What the Gymnasium and PettingZoo environments share: one game after another, seat by seat."""

import random
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from functools import partial
from typing import Any

import numpy as np

from .connection import Connection, Error
from .game import Game
from .interface import Info, Interface
from .manager import Manager, Settings, StrPath
from .types import Sizes, Stepped

USUAL_TIME_LIMIT_S = 1800
# Only its reason tells this draw from one that no side survived.
AT_TIME_LIMIT = "the time limit was reached"
# A scenario has its own.
OF_A_WHOLE_GAME = ("opponent", "time_limit_s")
# The engine's seeds are 1 to this.
LARGEST_SEED = 2**31 - 1

# An observation, a reward, whether it is terminated, whether it is truncated, and the rest.
Turn = tuple[Any, float, bool, bool, dict[str, Any]]


@dataclass
class Seat:
    game: Game
    interface: Interface
    seed: int | None
    earned: float = 0.0
    last: Stepped = field(init=False)

    def begin(self, action: Any, seconds: float) -> int:
        interface = self.interface
        is_numbers = interface.acts_in_numbers and action is not None
        needs_arrays = is_numbers or interface.observations == "arrays"
        sizes = Sizes(grid=interface.grid, units=interface.units) if needs_arrays else None
        if is_numbers:
            return self.game.begin_step(None, seconds, arrays=sizes, actions=np.reshape(action, (-1, 5)).tolist())
        return self.game.begin_step(action, seconds, arrays=sizes)

    def turn(self, void: str | None = None) -> Turn:
        """`void` is why the game has broken off."""
        stepped, result = self.last, self.game.result
        seen = stepped["observation"]
        earned = seen["reward"][self.interface.reward]
        reward, self.earned = earned - self.earned, earned
        # A scenario's end is part of its task, and a whole game's time limit is not.
        is_cut = void is not None or (result is not None and result["reason"].startswith(AT_TIME_LIMIT))
        info = {"observation": seen, "text": stepped["text"], "receipts": stepped["receipts"], "result": result}
        info = Info(info | {"seed": self.seed, "void": void})
        return self.interface.observation(stepped), reward, result is not None and not is_cut, is_cut, info


def _merged(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """A table is merged with the one that it meets, and `None` for a table changes nothing."""
    tables = (key for key in changes if isinstance(base.get(key), Mapping))
    return {**base, **changes, **{key: _merged(base[key], changes[key] or {}) for key in tables}}


class Episodes:
    """The games of one manager, which starts with the first. Each has `seat_count` seats.

    `arguments` are the fields of `Interface`, and those of `Manager.start`.
    """

    def __init__(
        self,
        seat_count: int,
        write_dir: StrPath | None = None,
        spring_home: StrPath | None = None,
        keep_warm: bool = True,
        **arguments: Any,
    ) -> None:
        own = {field.name: arguments.pop(field.name) for field in fields(Interface) if field.name in arguments}
        self.interface, self._seats, self._seat_count = Interface(**own), list[Seat](), seat_count
        self._open = partial(Manager, write_dir, scratch=True, spring_home=spring_home, keep_warm=keep_warm)
        self._manager: Manager | None = None
        self._arguments = arguments
        self._seeds: random.Random | None = None

    @property
    def seats(self) -> list[Seat]:
        if not self._seats:
            raise Error("no game has begun; call reset first", "impossible")
        return self._seats

    def reset(self, seed: int | None, options: Mapping[str, Any]) -> list[Turn]:
        """`options` hold for this episode: a `checkpoint` to start from, or arguments of `Manager.start`."""
        changes = dict(options)
        checkpoint = changes.pop("checkpoint", None)
        if unknown := changes.keys() - Settings.__annotations__.keys():
            known = ", ".join(["checkpoint", *Settings.__annotations__])
            raise ValueError(f"unknown option {min(unknown)!r}; reset takes {known}")
        if checkpoint and changes:
            raise ValueError(f"a checkpoint has its own settings, so {min(changes)!r} cannot go with it")
        settings = self._settings(self._next_seed(seed), changes)
        manager = self._live_manager()
        try:
            return self._start(manager, checkpoint, settings)
        except Error as why:
            if not _is_crash(why, manager.connection):
                raise
        # The manager, or its warm engine, may have died unnoticed since the last step.
        return self._start(self._live_manager(), checkpoint, settings)

    def _next_seed(self, seed: int | None) -> int | None:
        if seed is not None:
            self._seeds = random.Random(int(seed))
            return int(seed) % LARGEST_SEED + 1
        return self._seeds.randint(1, LARGEST_SEED) if self._seeds else None

    def _settings(self, seed: int | None, changes: Mapping[str, Any]) -> dict[str, Any]:
        # As in the arena, a learner cannot hand its game to the built-in play unless that is allowed.
        settings: dict[str, Any] = {"setup": {"rules": {"autopilot": False}}}
        if not changes.get("scenario", self._arguments.get("scenario")):
            settings["time_limit_s"] = USUAL_TIME_LIMIT_S
        dropped = OF_A_WHOLE_GAME if changes.get("scenario") else ()
        own = {name: value for name, value in self._arguments.items() if name not in dropped}
        for layer in (own, {"setup": {"seed": seed}} if seed else {}, changes):
            settings = _merged(settings, layer)
        return settings

    def _live_manager(self) -> Manager:
        if self._manager is None or self._manager.connection.is_inherited:
            self._manager, self._seats = self._open(), []
        elif self._manager.connection.is_lost:
            self._seats = []
            self._manager.restart()
        return self._manager

    def _start(self, manager: Manager, checkpoint: str | None, settings: dict[str, Any]) -> list[Turn]:
        ended, self._seats = self._seats, []
        if ended and not ended[0].game.over:
            ended[0].game.stop()
        ids = manager.fork(checkpoint) if checkpoint else manager.launch(**settings)
        seed = None if checkpoint else settings["setup"].get("seed")
        seats = [Seat(Game(manager.connection, seat, manager), self.interface, seed) for seat in ids]
        if len(seats) != self._seat_count:
            seats[0].game.stop()
            advice = "zero_k.gym plays one seat, and zero_k.zoo two sides of `team_size`"
            raise ValueError(f"this game has {len(seats)} seat(s) and not {self._seat_count}; {advice}")
        _play(seats, [None] * len(seats), 0)
        self._seats, turns = seats, [seat.turn() for seat in seats]
        # So that the rewards of a game from its start add up to its score.
        for seat in seats if not checkpoint else []:
            seat.earned = 0.0
        return turns

    def step(self, actions: list[Any]) -> list[Turn]:
        seats = self.seats
        try:
            _play(seats, actions, self.interface.step_seconds)
        except Error as why:
            if not _is_crash(why, seats[0].game.connection) or self.interface.on_void == "raise":
                raise
            return [seat.turn(void=str(why)) for seat in seats]
        return [seat.turn() for seat in seats]

    def close(self) -> None:
        if self._manager:
            self._manager.close()
        self._manager, self._seats = None, []


def _is_crash(why: Error, connection: Connection) -> bool:
    return why.kind == "engine" or connection.is_lost


def _play(seats: list[Seat], actions: list[Any], seconds: float) -> None:
    """One step for all seats. A game that is void, as after a crash, is an error."""
    connection, begun = seats[0].game.connection, []
    try:
        for seat, action in zip(seats, actions, strict=True):
            begun.append(seat.begin(action, seconds))
        connection.wait_for_all(begun)
    except Exception:
        # The others would go on waiting for the seat whose step has failed.
        if len(seats) > 1 and begun and not connection.is_lost:
            seats[0].game.stop()
        raise
    for seat, number in zip(seats, begun, strict=True):
        seat.last = seat.game.finish_step(number)
    for seat in seats:
        seat.game.raise_if_void()
