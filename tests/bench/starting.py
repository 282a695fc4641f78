"""How long a player waits for a game, and the memory that it takes."""

import statistics
import time

from harness import OPENING, Game, Manager
from harness.engine import PLAYING, peak_megabytes

from .common import Row, compare, in_turn, stop, timed, without_bridge

ROUNDS = 10
FIGHT = {"options": {"scenario": "fight"}}


def seconds_to_start(client, **arguments):
    game, seconds = timed(lambda: Game.start(client, **arguments))
    stop(game)
    return seconds


def start(manager):
    like = Game.start(manager.stdio)
    stop(like)

    def bare_init():
        with without_bridge(manager, like) as engine:
            began = time.monotonic()
            while "Skirmish AI" not in engine.log():
                time.sleep(0.005)
            return time.monotonic() - began

    rounds = in_turn(ROUNDS, lambda: seconds_to_start(manager.stdio), bare_init)
    yield compare("Start to first observation", rounds, "s", most=1.15)


def memory(manager):
    rounds = []
    for _ in range(3):
        game = Game.start(manager.stdio, opponent="Sparring Normal")
        game.order({"type": "delegate", "areas": "all"})
        game.wait(360)
        ours = peak_megabytes(manager.engines()[0])
        stop(game)
        with without_bridge(manager, game) as engine:
            engine.hear(PLAYING)
            rounds.append((ours, peak_megabytes(engine.process.pid)))
    yield compare("Engine's peak memory at minute 6, against a bare one's at its start", rounds, "MB", most=0.5)


def warm_manager(manager):
    warm = Manager(manager.write_dir / "warm", "--keep-warm", "--autosave-s=0")
    warm.stdio.initialize()
    return warm


def reset(manager):
    """Between two resets the scenario is played to its end, with no time spent thinking."""

    def episode():
        game, seconds = timed(lambda: Game.start(warm.stdio, **FIGHT))
        game.finish()
        return seconds

    with warm_manager(manager) as warm:
        episode()
        rounds = in_turn(ROUNDS, episode, lambda: seconds_to_start(manager.stdio, **FIGHT))
    yield compare("Reset to a scenario's start, against a cold start", rounds, "s", most=0.5)


def rewinds(manager, client):
    """Two game minutes are played between a checkpoint and each rewind to it."""
    game, passed = Game.start(client, opponent="Sparring Normal"), []
    game.order(*OPENING)
    game.wait(180)
    taken = game.call("game_checkpoint")

    def rewind():
        game.wait(120)
        seen, seconds = timed(lambda: game.call("game_rewind"))
        passed.append(seen["frame"] - taken["frame"])
        return seconds

    return in_turn(ROUNDS, rewind, lambda: seconds_to_start(manager.stdio, opponent="Sparring Normal")), passed


def rewind(manager):
    with warm_manager(manager) as warm:
        rounds, passed = rewinds(manager, warm.stdio)
    yield compare("Rewind with --keep-warm, against a cold start", rounds, "s", most=1.0)
    with Manager(manager.write_dir / "cold", "--autosave-s=0") as cold:
        rounds, more = rewinds(manager, cold.stdio.initialize())
    yield compare("The same without it", rounds, "s", most=1.3)
    median = f"median {statistics.median(passed + more):g}"
    yield Row("Frames that pass in a load, worst", median, "", max(passed + more), 29)
