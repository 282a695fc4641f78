"""Several futures of one checkpoint, played side by side."""

import contextlib
import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from dataclasses import dataclass

from .connection import Error
from .game import FRAMES_PER_SECOND, USUAL_SECONDS, Commands, Game, check_step_seconds
from .manager import Manager
from .types import GameResult, Observation, Reward, Stepped

# Commands to give at the start, or a function that is asked for some at each step.
Policy = Commands | Callable[[Game], Commands]
# Half of the games that a manager runs at once, since those that were just stopped still count.
MOST_AT_ONCE = 8


@dataclass(frozen=True)
class Rollout:
    # What was seen at the checkpoint, and what each step gave.
    start: Observation
    steps: list[Stepped]

    @property
    def observation(self) -> Observation:
        return self.steps[-1]["observation"] if self.steps else self.start

    @property
    def result(self) -> GameResult | None:
        """Only if the game ended within the rollout."""
        return self.observation.get("result")

    @property
    def reward(self) -> Reward:
        """What was earned since the checkpoint."""
        before, after = self.start["reward"], self.observation["reward"]
        return Reward(plain=after["plain"] - before["plain"], shaped=after["shaped"] - before["shaped"])


def roll_out(
    manager: Manager,
    checkpoint: str,
    policies: Sequence[Policy],
    seconds: float,
    *,
    step_seconds: float = USUAL_SECONDS,
    at_once: int | None = None,
) -> list[Rollout]:
    """Plays each policy for `seconds` in a fork of its own, on a thread of its own. The checkpoint's game is untouched.

    The first failure ends the others at their next step, and is raised.
    """
    if isinstance(policies, str) or not isinstance(policies, Sequence):
        raise TypeError("`policies` is a list, with commands or a function for each rollout")
    if not seconds * FRAMES_PER_SECOND >= 1:
        raise ValueError(f"`seconds` must be at least 1/{FRAMES_PER_SECOND}, or no game time would pass")
    check_step_seconds(step_seconds)
    # An engine waits for part of its load, so one for each core would leave them idle.
    at_once = min(2 * (os.cpu_count() or 1), MOST_AT_ONCE) if at_once is None else at_once
    if not 1 <= at_once <= MOST_AT_ONCE:
        raise ValueError(f"`at_once` must be from 1 to {MOST_AT_ONCE}; for more, share the write_dir among managers")
    is_given_up = threading.Event()

    def play(policy: Policy) -> Rollout:
        first, *others = manager.fork(checkpoint)
        game = Game(manager.connection, first, manager)
        try:
            if others:
                raise ValueError(f"a rollout plays one seat, and {checkpoint} has {1 + len(others)}")
            rollout = Rollout(game.step(seconds=0)["observation"], [])
            end = game.observation["frame"] + round(seconds * FRAMES_PER_SECOND)
            while not (game.over or is_given_up.is_set()) and (frames := end - game.observation["frame"]) > 0:
                left = frames / FRAMES_PER_SECOND
                if callable(policy):
                    rollout.steps.append(game.step(policy(game), min(left, step_seconds)))
                else:
                    rollout.steps.append(game.step(None if rollout.steps else policy, left))
            game.raise_if_void()
            return rollout
        finally:
            with contextlib.suppress(Error):
                game.stop()

    with ThreadPoolExecutor(at_once, "zero_k rollout") as threads:
        try:
            rollouts = [threads.submit(play, policy) for policy in policies]
            for ended in wait(rollouts, return_when=FIRST_EXCEPTION).done:
                ended.result()
            return [rollout.result() for rollout in rollouts]
        finally:
            is_given_up.set()
            threads.shutdown(cancel_futures=True)
