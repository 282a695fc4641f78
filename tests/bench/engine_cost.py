"""What the bridge and the clock cost the engine."""

import re
import statistics
import time

from harness import Game, until
from harness.engine import PLAYING, cpu_seconds

from .common import Row, frame_of, march, stop, without_bridge

ROUNDS = 5
WINDOW_S = 8


def cpu_per_frame(pid, frame):
    """In milliseconds, once the units are under way."""
    while frame() < 90:
        time.sleep(0.2)
    first, spent = frame(), cpu_seconds(pid)
    time.sleep(WINDOW_S)
    last = frame()
    return (cpu_seconds(pid) - spent) / (last - first) * 1000


def bare_frame(engine):
    """The log stamps a chat line with the frame in which it arrived."""
    mark = f"mark {time.monotonic_ns()}"
    engine.say(mark)
    return max(0, int(until(lambda: re.search(rf"\[f=(-?\d+)\].*{mark}", engine.log()), "the mark")[1]))


def bridge(manager):
    for units in (100, 1000):
        ours, bare = [], []
        for _ in range(ROUNDS):
            game = Game.start(manager.stdio, clock="realtime", speed=100, options={"army": units, "army_patrol": 1})
            ours.append(cpu_per_frame(manager.engines()[0], lambda game=game: frame_of(game)))
            stop(game)
            with without_bridge(manager, game) as engine:
                engine.hear(PLAYING)
                bare.append(cpu_per_frame(engine.process.pid, lambda engine=engine: bare_frame(engine)))
        spread = [f"{statistics.median(runs):.2f} ms ({min(runs):.2f} to {max(runs):.2f})" for runs in (ours, bare)]
        ratio = statistics.median(ours) / statistics.median(bare)
        yield Row(f"Engine CPU a frame, {units} units a side", *spread, ratio, most=1.05)


def lockstep(manager):
    def frames_a_second(clock):
        game = Game.start(manager.stdio, clock=clock, speed=100, options={"army": 100})
        first, began = frame_of(game), time.monotonic()
        march(game, 20)
        rate = (frame_of(game) - first) / (time.monotonic() - began)
        stop(game)
        return rate

    rounds = [(frames_a_second("lockstep"), frames_a_second("realtime")) for _ in range(3)]
    stepped, free = map(statistics.median, zip(*rounds, strict=True))
    yield Row("Lockstep frames a second, a squad of 100", f"{stepped:.0f}", f"{free:.0f}", stepped / free, least=0.8)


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
