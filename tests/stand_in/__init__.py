"""A loopback stand-in for the model APIs. It checks requests as strictly as the real services are said to."""

from .player import play
from .server import KEY, Answer, Cut, Refusal, StandIn

__all__ = ["KEY", "Answer", "Cut", "Refusal", "StandIn", "play"]
