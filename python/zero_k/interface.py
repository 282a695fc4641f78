"""How a game looks to a learner, and how it acts: the spaces, and what goes into them."""

import base64
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, get_args

import numpy as np
from gymnasium import Space, spaces

from .game import USUAL_SECONDS, check_step_seconds
from .text_space import AnyText
from .types import Column, Figure, Layer, Stepped, Verb

# The places along each axis of the arrays, and of an action.
FIGURES, COLUMNS, LAYERS, VERBS = (get_args(names) for names in (Figure, Column, Layer, Verb))
LARGEST_VALUE = 1e6
MOST_BUILD_OPTIONS = 64
LONGEST_TEXT = 100_000


class Info(dict[str, Any]):
    """A vector cannot merge one environment's `None` with another's value, so such a key reads as `None` but is not
    listed. The vector's mask then says which environments have it."""

    def __init__(self, fields: Mapping[str, Any]) -> None:
        given = {key: value for key, value in fields.items() if value is not None}
        super().__init__({key: Info(value) if isinstance(value, dict) else value for key, value in given.items()})
        self._unset = fields.keys() - given.keys()

    def __missing__(self, key: str) -> None:
        if key not in self._unset:
            raise KeyError(key)


@dataclass(frozen=True, kw_only=True)
class Interface:
    observations: Literal["text", "arrays"] = "text"
    # Left out, they match the observations.
    actions: Literal["text", "arrays"] | None = None
    reward: Literal["plain", "shaped"] = "plain"
    on_void: Literal["raise", "truncate"] = "raise"
    step_seconds: float = USUAL_SECONDS
    grid: int = 32
    units: int = 128
    orders: int = 4

    def __post_init__(self) -> None:
        kinds = {"text", "arrays"}
        if not {self.observations, self.actions or "text"} <= kinds or self.reward not in ("plain", "shaped"):
            raise ValueError("`observations` and `actions` are text or arrays, and `reward` is plain or shaped")
        if self.on_void not in ("raise", "truncate"):
            raise ValueError("`on_void` is raise or truncate")
        check_step_seconds(self.step_seconds)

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

    def observation(self, stepped: Stepped) -> Any:
        if self.observations == "text":
            return stepped["text"]
        arrays: Any = stepped["arrays"]
        decoded = {name: bytearray(base64.b64decode(text)) for name, text in arrays.items()}
        return {name: np.frombuffer(decoded[name], "<f4").reshape(shape) for name, shape in self.shapes.items()}
