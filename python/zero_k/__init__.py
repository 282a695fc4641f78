"""Play Zero-K from Python. The environments are in `zero_k.gym`, `zero_k.zoo` and `zero_k.inspect_tasks`."""

from .answer import Answer
from .connection import Error
from .game import Game
from .manager import Manager
from .player import play
from .rollouts import Rollout, roll_out

__all__ = ["Answer", "Error", "Game", "Manager", "Rollout", "play", "roll_out"]
