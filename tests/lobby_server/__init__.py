"""A Zero-K lobby server on loopback, with the real one's quirks, that hosts games on the real engine."""

from .game import PretendGame
from .person import Person
from .server import LobbyServer
from .wire import password_hash

__all__ = ["LobbyServer", "Person", "PretendGame", "password_hash"]
