"""As a player in the arena: `command = "python -m zero_k.reference"`."""

from ..player import play
from . import decide

play(decide)
