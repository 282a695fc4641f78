"""Which seed and which variant an episode gets, unless it is told."""

import random
import tomllib
from pathlib import Path
from typing import NamedTuple

from .manager import Manager, StrPath

# The engine's seeds are 1 to this.
LARGEST_SEED = 2**31 - 1
TRAINING_VARIANTS = 1_000_000


class Draw(NamedTuple):
    seed: int | None
    variant: str


class Draws:
    """Each is known an episode ahead, so that its game can load early. There are seeds once one has been given."""

    def __init__(self) -> None:
        self._seeds: random.Random | None = None
        self._variants = random.Random()
        self.coming = self._draw(None)

    def take(self, seed: int | None) -> Draw:
        if seed is not None:
            self._seeds, self._variants = random.Random(int(seed)), random.Random(f"variants {int(seed)}")
            self.coming = self._draw(int(seed) % LARGEST_SEED + 1)
        taken, self.coming = self.coming, self._draw(self._seeds.randint(1, LARGEST_SEED) if self._seeds else None)
        return taken

    def forget_if_unseeded(self) -> None:
        """For a forked process, which would otherwise play the same variants as its siblings."""
        if self._seeds is None:
            self._variants.seed()
            self.coming = self._draw(None)

    def _draw(self, seed: int | None) -> Draw:
        return Draw(seed, f"train/{self._variants.randint(1, TRAINING_VARIANTS)}")


def is_family(manager: Manager, scenario: StrPath) -> bool:
    """What is wrong with a name or a file is left for the manager to say."""
    if (file := Path(scenario).expanduser()).suffix:
        try:
            return "draw" in tomllib.loads(file.read_text(encoding="utf-8-sig"))
        except tomllib.TOMLDecodeError:
            return False
    listed = manager.listing()["scenarios"]
    return any(own.get("is_family") and _folded(own["name"]) == _folded(str(scenario)) for own in listed)


def _folded(name: str) -> str:
    return "".join(filter(str.isalnum, name)).lower()
