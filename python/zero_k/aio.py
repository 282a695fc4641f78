"""The client for asyncio. Each call is the plain client's, on a thread, so that many games can wait at once."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any, Concatenate, Generic, ParamSpec, TypeVar, Unpack

from .connection import Error
from .game import USUAL_SECONDS, Commands, Game
from .manager import Manager, Settings
from .rollouts import Policy, Rollout, roll_out
from .types import GameResult, Observation

__all__ = ["AsyncGame", "AsyncManager", "connect", "open_manager"]

Arguments = ParamSpec("Arguments")
Made = TypeVar("Made")
Plain = TypeVar("Plain")


class _Wrapper(Generic[Plain]):
    def __init__(self, plain: Plain) -> None:
        self.plain = plain

    async def _run(self, work: Callable[[], Made]) -> Made:
        return await _on_new_thread(work)


def _awaitable(
    method: Callable[Concatenate[Plain, Arguments], Made],
) -> Callable[Concatenate[_Wrapper[Plain], Arguments], Coroutine[Any, Any, Made]]:
    async def call(self: _Wrapper[Plain], /, *given: Arguments.args, **named: Arguments.kwargs) -> Made:
        return await self._run(lambda: method(self.plain, *given, **named))

    call.__name__, call.__doc__ = method.__name__, method.__doc__
    return call


async def _on_new_thread(work: Callable[[], Made], undo: Callable[[Made], object] | None = None) -> Made:
    """The loop's own threads are few, and a seat's step waits for the others'. `undo` takes what comes too late."""
    thread = ThreadPoolExecutor(1, "zero_k")
    running = thread.submit(work)
    thread.shutdown(wait=False)

    def discard(ended: Future[Made]) -> None:
        if undo and not ended.cancelled() and not ended.exception():
            with contextlib.suppress(Error):
                undo(ended.result())

    try:
        return await asyncio.wrap_future(running)
    except asyncio.CancelledError:
        running.add_done_callback(discard)
        raise


class AsyncGame(_Wrapper[Game]):
    """A `Game`. Its calls run in the order given, and one that has begun runs to its end even if it is cancelled."""

    def __init__(self, plain: Game) -> None:
        super().__init__(plain)
        self.id, self._thread = plain.id, ThreadPoolExecutor(1, f"zero_k {plain.id}")

    async def _run(self, work: Callable[[], Made]) -> Made:
        return await asyncio.wrap_future(self._thread.submit(work))

    step = _awaitable(Game.step)
    call = _awaitable(Game.call)
    json = _awaitable(Game.json)
    picture = _awaitable(Game.picture)
    checkpoint = _awaitable(Game.checkpoint)
    rewind = _awaitable(Game.rewind)

    async def stop(self) -> None:
        """Does not wait its turn, so that it can end a long step."""
        await _on_new_thread(self.plain.stop)

    async def manual(self) -> str:
        return await self._run(lambda: self.plain.manual)

    @property
    def text(self) -> str:
        return self.plain.text

    @property
    def observation(self) -> Observation:
        return self.plain.observation

    @property
    def over(self) -> bool:
        return self.plain.over

    @property
    def result(self) -> GameResult | None:
        return self.plain.result


class AsyncManager(_Wrapper[Manager]):
    """A `Manager`, from `open_manager` or `connect`. A game whose start is cancelled is stopped."""

    listing = _awaitable(Manager.listing)
    restart = _awaitable(Manager.restart)

    async def start(self, **settings: Unpack[Settings]) -> AsyncGame:
        return AsyncGame(await _on_new_thread(lambda: self.plain.start(**settings), Game.stop))

    async def launch(self, **settings: Unpack[Settings]) -> list[str]:
        return await _on_new_thread(lambda: self.plain.launch(**settings), self._stop)

    async def fork(self, checkpoint: str) -> list[str]:
        return await _on_new_thread(lambda: self.plain.fork(checkpoint), self._stop)

    def _stop(self, seats: list[str]) -> None:
        Game(self.plain.connection, seats[0], self.plain).stop()

    async def join(self, seat: str) -> AsyncGame:
        return AsyncGame(await self._run(lambda: self.plain.join(seat)))

    async def roll_out(
        self,
        checkpoint: str,
        policies: Sequence[Commands | Callable[[Game], Awaitable[Commands]]],
        seconds: float,
        *,
        step_seconds: float = USUAL_SECONDS,
        at_once: int | None = None,
    ) -> list[Rollout]:
        """As `zero_k.roll_out`, with async functions. They run in this loop, and are given the plain `Game` to read."""
        loop, asked = asyncio.get_running_loop(), set[asyncio.Future[Commands]]()
        is_over = False

        async def ask(policy: Callable[[Game], Awaitable[Commands]], game: Game) -> Commands:
            if is_over:
                raise asyncio.CancelledError
            asked.add(answer := asyncio.ensure_future(policy(game)))
            return await answer

        def blocking(policy: Callable[[Game], Awaitable[Commands]]) -> Policy:
            return lambda game: asyncio.run_coroutine_threadsafe(ask(policy, game), loop).result()

        plain: Any = policies
        if isinstance(policies, list | tuple):
            plain = [blocking(policy) if callable(policy) else policy for policy in policies]
        try:
            return await self._run(
                lambda: roll_out(self.plain, checkpoint, plain, seconds, step_seconds=step_seconds, at_once=at_once)
            )
        finally:
            is_over = True
            for answer in asked:
                answer.cancel()


def _opener(
    opens: Callable[Arguments, Manager],
) -> Callable[Arguments, contextlib.AbstractAsyncContextManager[AsyncManager]]:
    @contextlib.asynccontextmanager
    async def opened(*given: Arguments.args, **named: Arguments.kwargs) -> AsyncIterator[AsyncManager]:
        manager = await _on_new_thread(lambda: opens(*given, **named), Manager.close)
        try:
            yield AsyncManager(manager)
        finally:
            await asyncio.shield(_on_new_thread(manager.close))

    return opened


# For `async with`. They take the arguments of `Manager` and of `Manager.connect`.
open_manager = _opener(Manager)
connect = _opener(Manager.connect)
