"""How long a player waits for a game."""

import statistics
import time

from harness import OPENING, Game

from .common import Row, stop, without_bridge

ROUNDS = 7


def timed(work):
    began = time.monotonic()
    return work(), time.monotonic() - began


def compare(measure, rounds, most):
    ours, baseline = map(statistics.median, zip(*rounds, strict=True))
    return Row(measure, f"{ours:.2f} s", f"{baseline:.2f} s", ours / baseline, most)


def start(manager):
    def bare_init(game):
        with without_bridge(manager, game) as engine:
            began = time.monotonic()
            while "Skirmish AI" not in engine.log():
                time.sleep(0.005)
            return time.monotonic() - began

    rounds = []
    for _ in range(ROUNDS):
        game, ours = timed(lambda: Game.start(manager.stdio))
        stop(game)
        rounds.append((ours, bare_init(game)))
    yield compare("Start to first observation", rounds, 1.15)


def one_rewind(manager, reusing_memory):
    """A cold start reuses the last engine's memory. A rewind's second engine does so only if it is given one's."""
    game, cold = timed(lambda: Game.start(manager.stdio, opponent="Sparring Normal"))
    game.order(*OPENING)
    game.wait(180)
    taken = game.call("game_checkpoint")
    game.wait(30)
    if reusing_memory:
        stop(Game.start(manager.stdio))
    game, back = timed(lambda: Game(manager.stdio, game.call("game_rewind")))
    frames = game.seen["frame"] - taken["frame"]
    stop(game)
    return (back, cold), frames


def rewind(manager):
    rounds, frames = zip(*(one_rewind(manager, False) for _ in range(ROUNDS)), strict=True)
    yield compare("Rewind, against a cold start", rounds, 1.3)
    yield compare(
        "The same, into memory that was just in use", [one_rewind(manager, True)[0] for _ in range(ROUNDS)], 1.3
    )
    yield Row("Frames that pass in a load, worst", f"median {statistics.median(frames):g}", "", max(frames), 29)
