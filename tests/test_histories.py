"""Seeded sequences of orders, checkpoints, rewinds, kills and restarts, against a model of what must come of them."""

import json
import os
import random
import signal
from dataclasses import dataclass, field

import pytest

from harness import Game, ToolError

STEPS = 22


@dataclass
class Model:
    squads: frozenset = frozenset()
    saved: dict = field(default_factory=dict)
    """The squads at each checkpoint."""
    head: str | None = None
    rewinds: int = 0
    results: list = field(default_factory=list)
    """The outcome and count of rewinds of each branch that has ended."""

    @property
    def is_running(self):
        return len(self.results) == self.rewinds

    def end(self, outcome):
        if self.is_running:
            self.results.append((outcome, self.rewinds))

    def rewind(self, checkpoint):
        self.end("void")
        self.head, self.squads, self.rewinds = checkpoint, self.saved[checkpoint], self.rewinds + 1


class Driver:
    def __init__(self, launch, dice):
        self.launch, self.dice, self.model = launch, dice, Model()
        self.manager = launch("--autosave-s=0")
        self.game = Game.start(self.manager.stdio.initialize())

    def order(self):
        name = f"s{self.dice.randrange(1000)}"
        self.game.order({"type": "squad", "name": name, "task": "defend", "at": "base"})
        self.game.wait(1)
        self.model.squads |= {name}

    def checkpoint(self):
        taken = self.game.call("game_checkpoint")
        assert (taken["parent"], taken["rewinds"]) == (self.model.head, self.model.rewinds)
        self.model.head = taken["checkpoint"]
        self.model.saved[self.model.head] = self.model.squads

    def rewind(self):
        named = self.dice.choice([None, None, *self.model.saved])
        self.game = self.game.rewind(checkpoint=named)
        self.model.rewind(named or self.model.head)
        assert (self.game.seen["origin"], self.game.seen["rewinds"]) == (self.model.head, self.model.rewinds)
        assert {squad["name"] for squad in self.game.seen["squads"]} == self.model.squads

    def resign(self):
        self.game.order({"type": "resign"})
        self.model.end("loss")
        if self.dice.random() < 0.5:
            return self.restart()
        assert self.game.finish().get("rewinds", 0) == self.model.rewinds

    def kill_engine(self):
        for engine in self.manager.engines():
            os.kill(engine, signal.SIGKILL)
        self.game.finish()
        self.model.end("void")

    def restart(self):
        self.manager.kill() if self.dice.random() < 0.7 else self.manager.close()
        self.model.end("void")
        self.manager = self.launch("--autosave-s=0")
        self.game.client = self.manager.stdio.initialize()

    def step(self):
        if not self.model.is_running:
            return self.dice.choice([self.rewind] * 3 + [self.restart])()
        usual = [self.order, self.checkpoint] * 3 + [self.rewind] * 2
        self.dice.choice([*usual, self.resign, self.kill_engine, self.restart])()


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_results_and_rewinds_follow_the_model(launch, seed):
    driver = Driver(launch, random.Random(seed))
    driver.checkpoint()
    for _ in range(STEPS):
        driver.step()
    driver.restart()
    assert driver.game.call("game_checkpoint", list=True)["latest"] == driver.model.head
    entries = []
    for line in open(driver.game.seen["record"]):
        if line.endswith("}\n") and line.startswith('{"kind":"result"'):
            entries.append(json.loads(line)["result"])
    assert [(result["outcome"], result.get("rewinds", 0)) for result in entries] == driver.model.results
    assert driver.model.rewinds >= 3 and len(driver.model.saved) >= 2
    with pytest.raises(ToolError):
        driver.game.rewind(checkpoint="c99")
