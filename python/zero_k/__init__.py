"""Play Zero-K from Python. The environments are in `zero_k.gym`, `zero_k.zoo` and `zero_k.inspect_tasks`."""

from .answer import Answer
from .connection import Error
from .game import Game
from .manager import Manager
from .player import play

__all__ = ["Answer", "Error", "Game", "Manager", "play"]
