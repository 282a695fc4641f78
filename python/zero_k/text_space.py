"""A Gymnasium space for any text, which also passes through the shared memory of an async vector."""

import multiprocessing
import string
from collections.abc import Sequence
from typing import Any

from gymnasium import spaces
from gymnasium.vector.utils import create_shared_memory, read_from_shared_memory, write_to_shared_memory

# The most that UTF-8 takes.
BYTES_PER_CHARACTER = 4
# No UTF-8 has this byte.
END = b"\xff"


class AnyText(spaces.Text):
    """Names and chat may be in any script."""

    def __init__(self, max_length: int) -> None:
        super().__init__(max_length, min_length=0, charset=string.printable)

    def contains(self, x: Any) -> bool:
        return isinstance(x, str) and len(x) <= self.max_length


class SharedTexts(Sequence[str]):
    """A vector reads its shared memory only once, and expects a view of it, of which it hands out copies."""

    def __init__(self, slots: list[Any]) -> None:
        self._slots = slots

    def __len__(self) -> int:
        return len(self._slots)

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return tuple(self)[index]
        return self._slots[index].raw.partition(END)[0].decode()

    def __deepcopy__(self, memo: object) -> tuple[str, ...]:
        return tuple(self)


@create_shared_memory.register(AnyText)
def _create(space: AnyText, n: int = 1, ctx: Any = multiprocessing) -> Any:
    slots = [ctx.RawArray("c", space.max_length * BYTES_PER_CHARACTER + len(END)) for _ in range(n)]
    for slot in slots:
        slot.raw = END
    return slots


@read_from_shared_memory.register(AnyText)
def _read(space: AnyText, shared_memory: Any, n: int = 1) -> Any:
    return SharedTexts(shared_memory)


@write_to_shared_memory.register(AnyText)
def _write(space: AnyText, index: int, value: str, shared_memory: Any) -> None:
    shared_memory[index].raw = value.encode() + END
