"""What the Gymnasium and PettingZoo environments share: one game after another, seat by seat."""

import contextlib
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
from .variants import Draw, Draws, is_family

USUAL_TIME_LIMIT_S = 1800
# Only its reason tells this draw from one that no side survived.
AT_TIME_LIMIT = "the time limit was reached"
# A scenario has its own.
OF_A_WHOLE_GAME = ("opponent", "time_limit_s")

# An observation, a reward, whether it is terminated, whether it is truncated, and the rest.
Turn = tuple[Any, float, bool, bool, dict[str, Any]]


@dataclass
class Seat:
    game: Game
    interface: Interface
    seed: int | None
    variant: str | None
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
        info = Info(info | {"seed": self.seed, "variant": self.variant, "void": void})
        return self.interface.observation(stepped), reward, result is not None and not is_cut, is_cut, info


def _merged(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """A table is merged with the one that it meets, and `None` for a table changes nothing."""
    tables = (key for key in changes if isinstance(base.get(key), Mapping))
    return {**base, **changes, **{key: _merged(base[key], changes[key] or {}) for key in tables}}


class Episodes:
    """The games of one manager, which starts with the first. Each must have `seat_count` seats.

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
        self.interface, self._seats, self.seat_count = Interface(**own), list[Seat](), seat_count
        self._open = partial(Manager, write_dir, scratch=True, spring_home=spring_home)
        self._manager: Manager | None = None
        self._arguments, self._keeps_warm, self._draws = arguments, keep_warm, Draws()
        self._families: dict[StrPath, bool] = {}
        # The settings of a game that loads for the next episode, and the number of its request.
        self._ahead: tuple[dict[str, Any], int] | None = None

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
        manager = self._live_manager()
        draw = self._draws.take(seed)
        try:
            return self._start(manager, checkpoint, draw, changes)
        except Error as why:
            if not _is_crash(why, manager.connection):
                raise
        # The manager, or its warm engine, may have died unnoticed since the last step.
        return self._start(self._live_manager(), checkpoint, draw, changes)

    def _settings(self, manager: Manager, draw: Draw, changes: Mapping[str, Any]) -> dict[str, Any]:
        settings = self._given(draw.seed, changes)
        return settings | {"variant": draw.variant} if self._needs_variant(manager, settings) else settings

    def _needs_variant(self, manager: Manager, settings: Mapping[str, Any]) -> bool:
        scenario = _named(settings, "scenario")
        if not scenario or _named(settings, "variant") is not None:
            return False
        if scenario not in self._families:
            self._families[scenario] = is_family(manager, scenario)
        return self._families[scenario]

    def _given(self, seed: int | None, changes: Mapping[str, Any]) -> dict[str, Any]:
        # As in the arena, a learner cannot hand its game to the built-in play unless that is allowed.
        settings: dict[str, Any] = {"setup": {"rules": {"autopilot": False}}}
        if not _named(_merged(self._arguments, changes), "scenario"):
            settings["time_limit_s"] = USUAL_TIME_LIMIT_S
        dropped = (*OF_A_WHOLE_GAME, "scenario", "variant") if _named(changes, "scenario") else ()
        own = {name: value for name, value in self._arguments.items() if name not in dropped}
        for layer in (own, {"setup": {"seed": seed}} if seed else {}, changes):
            settings = _merged(settings, layer)
        return settings

    def _live_manager(self) -> Manager:
        if self._manager and self._manager.connection.is_inherited:
            self._manager = None
        if self._manager is None:
            self._draws.forget_if_unseeded()
            self._seats, self._ahead = [], None
            self._manager = self._new_manager()
        elif self._manager.connection.is_lost:
            self._seats, self._ahead = [], None
            self._manager.restart()
        return self._manager

    def _new_manager(self) -> Manager:
        """The manager's own spare is the last game again, which is of no use when each is another variant."""
        if self._keeps_warm and _named(self._arguments, "scenario"):
            cold = self._open()
            if self._needs_variant(cold, self._arguments):
                return cold
            cold.close()
        return self._open(keep_warm=self._keeps_warm)

    def _launch(self, manager: Manager, settings: dict[str, Any]) -> list[str]:
        ahead, self._ahead = self._ahead, None
        if ahead and ahead[0] == settings:
            return manager.finish_launch(ahead[1])
        begun = manager.begin_launch(**settings)
        if ahead:
            with contextlib.suppress(Error):
                Game(manager.connection, manager.finish_launch(ahead[1])[0], manager).stop()
        return manager.finish_launch(begun)

    def _start(self, manager: Manager, checkpoint: str | None, draw: Draw, changes: Mapping[str, Any]) -> list[Turn]:
        ended, self._seats = self._seats, []
        if ended and not ended[0].game.over:
            ended[0].game.stop()
        seed = variant = None
        if checkpoint:
            ids = manager.fork(checkpoint)
        else:
            settings = self._settings(manager, draw, changes)
            ids = self._launch(manager, settings)
            seed, variant = settings["setup"].get("seed"), _spelled(_named(settings, "variant"))
            # Whoever chose this episode is likely to choose the next.
            if self._keeps_warm and not changes and self._needs_variant(manager, self._arguments):
                coming = self._settings(manager, self._draws.coming, {})
                self._ahead = coming, manager.begin_launch(**coming)
        seats = [Seat(Game(manager.connection, seat, manager), self.interface, seed, variant) for seat in ids]
        if len(seats) != self.seat_count:
            seats[0].game.stop()
            advice = "zero_k.gym plays one seat, and zero_k.zoo two sides of `team_size`"
            raise ValueError(f"this game has {len(seats)} seat(s) and not {self.seat_count}; {advice}")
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


def _named(settings: Mapping[str, Any], name: str) -> Any:
    """A scenario or a variant, which may also be given as the tool takes it."""
    given = settings.get(name)
    return (settings.get("options") or {}).get(name) if given is None else given


def _spelled(variant: str | int | None) -> str | None:
    if variant is None:
        return None
    return f"train/{variant}" if str(variant).isdigit() else str(variant)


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
