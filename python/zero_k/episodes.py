"""What the Gymnasium and PettingZoo environments share: their spaces, and a game seat by seat."""

import base64
import string
from dataclasses import dataclass, fields
from functools import partial
from typing import Any, Literal, get_args

import numpy as np
from gymnasium import Space, spaces

from .connection import Error
from .game import USUAL_SECONDS, Game
from .manager import Manager, StrPath
from .types import Column, Figure, Layer, Sizes, Stepped, Verb

# The places along each axis of the arrays, and of an action.
FIGURES, COLUMNS, LAYERS, VERBS = (get_args(names) for names in (Figure, Column, Layer, Verb))
LARGEST_VALUE = 1e6
MOST_BUILD_OPTIONS = 64
LONGEST_TEXT = 100_000
USUAL_TIME_LIMIT_S = 1800

# An observation, a reward, whether it is terminated, whether it is truncated, and the rest.
Turn = tuple[Any, float, bool, bool, dict[str, Any]]


class AnyText(spaces.Text):
    """Names and chat may be in any script."""

    def __init__(self, max_length: int) -> None:
        super().__init__(max_length, min_length=0, charset=string.printable)

    def contains(self, x: Any) -> bool:
        return isinstance(x, str) and len(x) <= self.max_length


@dataclass(frozen=True, kw_only=True)
class Interface:
    """How a game looks to a learner, and how it acts."""

    observations: Literal["text", "arrays"] = "text"
    # Left out, they match the observations.
    actions: Literal["text", "arrays"] | None = None
    reward: Literal["plain", "shaped"] = "plain"
    step_seconds: float = USUAL_SECONDS
    grid: int = 32
    units: int = 128
    orders: int = 4

    def __post_init__(self) -> None:
        kinds = {"text", "arrays"}
        if not {self.observations, self.actions or "text"} <= kinds or self.reward not in ("plain", "shaped"):
            raise ValueError("`observations` and `actions` are text or arrays, and `reward` is plain or shaped")

    @property
    def acts_in_numbers(self) -> bool:
        return (self.actions or self.observations) == "arrays"

    @property
    def shapes(self) -> dict[str, tuple[int, ...]]:
        table, layers = (self.units, len(COLUMNS)), (len(LAYERS), self.grid, self.grid)
        return {"figures": (len(FIGURES),), "units": table, "enemies": table, "layers": layers}

    def observation_space(self) -> Space[Any]:
        if self.observations == "text":
            return AnyText(LONGEST_TEXT)
        return spaces.Dict({name: spaces.Box(0, LARGEST_VALUE, shape) for name, shape in self.shapes.items()})

    def action_space(self) -> Space[Any]:
        if not self.acts_in_numbers:
            return AnyText(LONGEST_TEXT)
        return spaces.MultiDiscrete(
            [len(VERBS), self.units + 1, MOST_BUILD_OPTIONS, self.grid, self.grid] * self.orders
        )


@dataclass
class Seat:
    game: Game
    interface: Interface
    earned: float = 0.0

    def begin(self, action: Any, seconds: float) -> int:
        interface = self.interface
        is_numbers = interface.acts_in_numbers and action is not None
        needs_arrays = is_numbers or interface.observations == "arrays"
        sizes = Sizes(grid=interface.grid, units=interface.units) if needs_arrays else None
        if is_numbers:
            return self.game.begin_step(None, seconds, arrays=sizes, actions=np.reshape(action, (-1, 5)).tolist())
        return self.game.begin_step(action, seconds, arrays=sizes)

    def finish(self, begun: int) -> Turn:
        stepped = self.game.finish_step(begun)
        seen, result = stepped["observation"], self.game.result
        earned = seen["reward"][self.interface.reward]
        reward, self.earned = earned - self.earned, earned
        # A scenario's end is part of its task, and a whole game's time limit is not.
        cuts = ("void",) if seen.get("scenario") else ("void", "draw")
        is_cut = result is not None and result["outcome"] in cuts
        info = {"observation": seen, "text": stepped["text"], "receipts": stepped["receipts"], "result": result}
        return self._observation(stepped), reward, result is not None and not is_cut, is_cut, info

    def _observation(self, stepped: Stepped) -> Any:
        if self.interface.observations == "text":
            return stepped["text"]
        arrays: Any = stepped.get("arrays")
        if not arrays:
            raise Error(stepped["text"], "engine")
        decoded = {name: bytearray(base64.b64decode(text)) for name, text in arrays.items()}
        return {
            name: np.frombuffer(decoded[name], "<f4").reshape(shape) for name, shape in self.interface.shapes.items()
        }


class Episodes:
    """One game after another on one manager, which starts with the first.

    `arguments` are the fields of `Interface`, and those of `Manager.start`.
    """

    def __init__(
        self,
        write_dir: StrPath | None = None,
        spring_home: StrPath | None = None,
        keep_warm: bool = True,
        **arguments: Any,
    ) -> None:
        own = {field.name: arguments.pop(field.name) for field in fields(Interface) if field.name in arguments}
        self.interface, self.seats = Interface(**own), list[Seat]()
        self._open = partial(Manager, write_dir, scratch=True, spring_home=spring_home, keep_warm=keep_warm)
        self._manager: Manager | None = None
        self._settings: dict[str, Any] = (
            {} if arguments.get("scenario") else {"time_limit_s": USUAL_TIME_LIMIT_S}
        ) | arguments
        # As in the arena, a learner cannot hand its game to the built-in play unless that is allowed.
        setup = arguments.get("setup") or {}
        self._settings["setup"] = setup | {"rules": {"autopilot": False} | setup.get("rules", {})}

    def reset(self, seed: int | None, checkpoint: str | None) -> list[Turn]:
        self._manager = manager = self._manager or self._open()
        if self.seats and not self.seats[0].game.over:
            self.seats[0].game.stop()
        settings: Any = self._settings
        if seed is not None:
            settings = settings | {"setup": settings["setup"] | {"seed": seed % (2**31 - 1) + 1}}
        ids = manager.fork(checkpoint) if checkpoint else manager.launch(**settings)
        self.seats = [Seat(Game(manager.connection, seat, manager), self.interface) for seat in ids]
        turns = self._turns([None] * len(ids), 0)
        # So that the rewards of a game from its start add up to its score.
        for seat in self.seats if not checkpoint else []:
            seat.earned = 0.0
        return turns

    def step(self, actions: list[Any]) -> list[Turn]:
        return self._turns(actions, self.interface.step_seconds)

    def _turns(self, actions: list[Any], seconds: float) -> list[Turn]:
        if not self.seats:
            raise Error("no game has begun; call reset first", "impossible")
        begun = [seat.begin(action, seconds) for seat, action in zip(self.seats, actions, strict=True)]
        return [seat.finish(number) for seat, number in zip(self.seats, begun, strict=True)]

    def close(self) -> None:
        if self._manager:
            self._manager.close()
        self._manager, self.seats = None, []
