"""What the bridge and the clock cost the engine."""

import os
import re
import statistics
import time
from pathlib import Path

from harness import Game, until
from harness.engine import PLAYING, cpu_seconds

from .common import Row, compare, frame_of, in_turn, march, stop, without_bridge

ROUNDS = 8
WINDOW_S = 6


def bare_frame(engine):
    """The log stamps a chat line with the frame in which it arrived."""
    mark = f"mark {time.monotonic_ns()}"
    engine.say(mark)
    return max(0, int(until(lambda: re.search(rf"\[f=(-?\d+)\].*{mark}", engine.log()), "the mark")[1]))


def side_by_side(engines):
    """CPU a frame in milliseconds, for each process and its count of frames. They share one core at one time, so that
    whatever slows the machine slows both."""
    for pid, frame in engines:
        until(lambda frame=frame: frame() >= 90, "the units to be under way")
        for thread in Path(f"/proc/{pid}/task").iterdir():
            os.sched_setaffinity(int(thread.name), {min(os.sched_getaffinity(0))})

    def readings():
        return [(frame(), cpu_seconds(pid)) for pid, frame in engines]

    before = readings()
    time.sleep(WINDOW_S)
    return [(now[1] - then[1]) / (now[0] - then[0]) * 1000 for then, now in zip(before, readings(), strict=True)]


def bridge(manager):
    for units in (100, 1000):
        rounds = []
        for _ in range(ROUNDS):
            settings = {"clock": "realtime", "speed": 100, "options": {"army": units, "army_patrol": 1}}
            game = Game.start(manager.stdio, **settings)
            # Both are to measure the same part of the game.
            game.order({"type": "pause"})
            with without_bridge(manager, game, preloaded=True) as engine:
                engine.hear(PLAYING)
                game.order({"type": "unpause"})
                ours = (manager.engines()[0], lambda game=game: frame_of(game))
                rounds.append(side_by_side([ours, (engine.process.pid, lambda engine=engine: bare_frame(engine))]))
            stop(game)
        yield compare(f"Engine CPU a frame, {units} units a side", rounds, "ms", most=1.05)


def lockstep(manager):
    def frames_a_second(clock):
        game = Game.start(manager.stdio, clock=clock, speed=100, options={"army": 100})
        first, began = frame_of(game), time.monotonic()
        march(game, 20)
        rate = (frame_of(game) - first) / (time.monotonic() - began)
        stop(game)
        return rate

    rounds = in_turn(6, lambda: frames_a_second("lockstep"), lambda: frames_a_second("realtime"))
    yield compare("Lockstep frames a second, a squad of 100", rounds, "", least=0.9)


def order_latency(manager):
    """A move to where the unit stands ends as it reaches the queue, and that event has a frame."""
    for clock, most in (("lockstep", 6), ("realtime", 3)):
        game = Game.start(manager.stdio, clock=clock)
        delays = []
        for _ in range(20):
            given = game.call("game_wait", seconds=0.4, until=[])["frame"]
            game.order({"type": "move", "units": "commander", "at": "commander"})
            events = game.call("game_wait", seconds=5, until=["command_finished"])["events"]
            delays.append(next(event["frame"] for event in events if event["type"] == "command_finished") - given)
        stop(game)
        yield Row(
            f"Frames from order to queue, {clock}, worst of 20",
            f"median {statistics.median(delays):g}",
            "",
            max(delays),
            most,
        )
