"""What a second core gives a learner: a vector of two, and rollouts from one checkpoint."""

import os
from contextlib import closing

import gymnasium

from harness.environments import ID
from harness.manager import program
from zero_k import Manager, roll_out

from .common import compare, in_turn, timed

STEPS, ROLLOUTS, SECONDS = 10, 8, 30


def patrolling(army):
    return {"game": "Practice", "opponent": "NullAI", "options": {"army": army, "army_patrol": 1, "shuffle": "off"}}


def vector(_):
    os.environ["GAME_MANAGER_BIN"] = str(program("game-manager"))

    def make(count):
        return closing(gymnasium.make_vec(ID, count, "async", keep_warm=False, time_limit_s=3600, **patrolling(30)))

    def rate(envs):
        return STEPS * envs.num_envs / timed(lambda: [envs.step(("",) * envs.num_envs) for _ in range(STEPS)])[1]

    with make(2) as two, make(1) as one:
        two.reset(), one.reset()
        rounds = in_turn(12, lambda: rate(two), lambda: rate(one))
    yield compare("Steps of 15 s a second in an async vector of two, against one", rounds, "", least=1.8)


def rollouts(manager):
    with Manager.connect(manager.addresses["tcp"]) as client:
        for army in (30, 100):
            rounds = rollouts_and_straight_play(client, client.start(**patrolling(army)))
            measure = f"Eight 30 s rollouts from a checkpoint with {army} units a side, against 240 s of straight play"
            yield compare(measure, rounds, "s", most=1.5)


def rollouts_and_straight_play(client, game):
    """Each rollout's load is timed, and straight play has none."""
    game.step()
    checkpoint = game.checkpoint()
    rounds = in_turn(
        6,
        lambda: timed(lambda: roll_out(client, checkpoint, [None] * ROLLOUTS, SECONDS))[1],
        lambda: timed(lambda: game.step(seconds=ROLLOUTS * SECONDS))[1],
    )
    game.stop()
    return rounds
