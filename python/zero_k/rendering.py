"""What an environment's `render` gives: the map as a seat knows it."""

import importlib.util
import io
from typing import Any

import numpy as np

from .game import Game

MODES = ["ansi", "rgb_array"]


def checked(mode: str | None) -> str | None:
    if mode is not None and mode not in MODES:
        raise ValueError(f"unknown render_mode {mode!r}; it is {' or '.join(MODES)}")
    if mode == "rgb_array" and not importlib.util.find_spec("PIL"):
        raise ImportError("render_mode 'rgb_array' needs Pillow, which the extra `render` of zero-k-agent installs")
    return mode


def render(game: Game, mode: str) -> Any:
    if mode == "ansi":
        return game.call("game_map", format="text")
    from PIL import Image

    return np.array(Image.open(io.BytesIO(game.picture())).convert("RGB"))
