"""Seeded sequences of orders, supervision, checkpoints, rewinds, stops, kills, restarts and changes of player,
against a model of what must come of them."""

import json
import os
import random
import signal
from dataclasses import dataclass, field, replace

import pytest

from harness import Game, ToolError, until
from harness.browser import Dashboard

STEPS = 45
SEEDS = [1, 2, 3, 4]
MOST_WAITING = 8


@dataclass(frozen=True)
class Position:
    """What a checkpoint brings back."""

    squads: frozenset = frozenset()
    waiting: tuple = ()
    """Pairs of a supervision and the squad that was proposed under it."""
    players: tuple = ("Ann",)


@dataclass
class Model:
    now: Position = Position()
    saved: dict = field(default_factory=dict)
    head: str | None = None
    stopped_at: str | None = None
    loads: int = 0
    rewinds: int = 0
    supervision: str = "none"
    player: str = "Ann"
    is_idle: bool = True
    """Nothing has happened in the last stretch."""
    answered: set = field(default_factory=set)
    results: list = field(default_factory=list)
    """The outcome, the count of rewinds and the players of each branch that has ended."""

    @property
    def is_running(self):
        return len(self.results) == self.loads

    def waiting(self, supervision):
        return [name for kind, name in self.now.waiting if kind == supervision and name not in self.answered]

    def name_the_stretch(self):
        advised, players = f"a person advised by {self.player}", self.now.players
        name = advised if self.supervision == "advise" else self.player
        if players[-1] == name:
            return
        if self.is_idle and (len(players) > 1 or players[0] in (self.player, advised)):
            players = players[:-1]
        self.is_idle = players[-1:] != (name,)
        self.now = replace(self.now, players=players + (name,) * self.is_idle)

    def save(self, checkpoint):
        self.head, self.saved[checkpoint] = checkpoint, self.now

    def end(self, outcome):
        if self.is_running:
            self.results.append((outcome, self.rewinds, self.now.players))

    def load(self, checkpoint, player=None):
        self.end("void")
        self.loads, self.rewinds = self.loads + 1, self.rewinds + (checkpoint != self.stopped_at)
        self.head, self.now, self.stopped_at = checkpoint, self.saved[checkpoint], None
        self.player, self.is_idle = player or self.player, False
        self.name_the_stretch()


class Driver:
    def __init__(self, launch, dice):
        self.launch, self.dice, self.model, self.taken, self.count = launch, dice, Model(), set(), 0
        self.game = Game.start(self.open(), setup={"players": ["Ann"]})

    def open(self):
        self.manager = self.launch("--autosave-s=0", "--dashboard=0")
        # Its answer comes only once the dashboard has written its link.
        client = self.manager.stdio.initialize()
        self.board = Dashboard(self.manager.write_dir)
        return client

    def order(self):
        model, self.count = self.model, self.count + 1
        if len(model.waiting(model.supervision)) == MOST_WAITING:
            return self.answer()
        name = f"s{self.count}"
        self.game.observe()
        self.game.receipts({"type": "squad", "name": name, "task": "defend", "at": "base"})
        if model.supervision == "none":
            model.now = replace(model.now, squads=model.now.squads | {name})
        else:
            model.now = replace(model.now, waiting=(*model.now.waiting, (model.supervision, name)))
        if not model.waiting("approve"):
            self.game.wait(1)
        model.is_idle &= model.supervision != "none" and bool(model.waiting("approve"))

    def supervise(self):
        self.model.supervision = self.dice.choice(["none", "approve", "advise"])
        self.board.post("supervision", supervision=self.model.supervision)
        self.model.name_the_stretch()

    def answer(self):
        model, shown = self.model, self.board.game()
        if not (batches := shown["approvals"] + shown["advice"]):
            return self.order()
        batch, is_yes = self.dice.choice(batches), self.dice.random() < 0.6
        self.board.post("approval", id=batch["id"], approve=is_yes)
        assert "waits no longer" in self.board.request("api/approval", {"id": batch["id"], "approve": True})[1]
        model.answered.add(name := batch["commands"][0]["name"])
        if is_yes:
            model.now, model.is_idle = replace(model.now, squads=model.now.squads | {name}), False

    def change_player(self):
        self.model.player = self.dice.choice(["Ann", "Bob", "Cy"])
        self.game.client.request("seat/player", {"name": self.model.player})
        self.model.name_the_stretch()

    def checkpoint(self):
        taken = self.game.call("game_checkpoint")
        assert (taken["parent"], taken["rewinds"]) == (self.model.head, self.model.loads)
        self.model.save(taken["checkpoint"])

    def rewind(self):
        named = self.dice.choice([None, None, *self.model.saved])
        if self.model.supervision != "none" and self.model.is_running:
            with pytest.raises(ToolError, match="only they may"):
                self.game.rewind(checkpoint=named)
            self.board.post("rewind", game="g1", checkpoint=named)
        else:
            self.game.rewind(checkpoint=named)
        self.model.load(named or self.model.head)

    def stop(self):
        self.board.post("agent/stop")
        self.model.stopped_at = self.finish()["saved"]
        self.model.save(self.model.stopped_at)
        self.model.end("void")

    def go_on(self):
        if self.model.results[-1][0] == "loss":
            return self.rewind()
        self.board.post("go-on", game="g1", player={"type": "client"})
        until(lambda: self.board.game()["status"] == "running", "the game")
        self.model.load(self.model.head, "an MCP client")
        self.game.client.request("seat/player", {"name": "whoever it was kept for"})

    def resign(self):
        self.board.post("order", commands=[{"type": "resign"}])
        self.model.end("loss")
        if self.dice.random() < 0.5:
            return self.restart()
        assert self.finish().get("rewinds", 0) == self.model.rewinds

    def kill_engine(self):
        for engine in self.manager.engines():
            os.kill(engine, signal.SIGKILL)
        self.finish()
        self.model.end("void")

    def finish(self):
        return until(lambda: self.board.game()["result"], "the result")

    def restart(self):
        self.manager.kill() if self.dice.random() < 0.7 else self.manager.close()
        self.model.end("void")
        self.game.client = self.open()

    def step(self):
        choices = [self.rewind, self.go_on] * 2 + [self.restart]
        if self.model.is_running:
            choices = [self.order] * 6 + [self.supervise, self.checkpoint, self.answer, self.rewind, self.stop] * 2
            choices += [self.change_player, self.resign, self.kill_engine, self.restart]
        step = self.dice.choice(choices)
        self.taken.add(step.__name__)
        step()
        if self.model.is_running:
            self.check()

    def check(self):
        model, seen, shown = self.model, self.game.observe(), self.board.game()
        assert (seen["rewinds"], seen["supervision"]) == (model.loads, model.supervision)
        assert {squad["name"] for squad in seen["squads"]} == model.now.squads
        for supervision, batches in [("approve", shown["approvals"]), ("advise", shown["advice"])]:
            assert [batch["commands"][0]["name"] for batch in batches] == model.waiting(supervision)
            assert all(batch["foreseen"][0]["receipt"]["ok"] for batch in batches)


@pytest.mark.parametrize("seed", SEEDS)
def test_results_decisions_and_players_follow_the_model(launch, seed):
    driver = Driver(launch, random.Random(seed))
    model = driver.model
    driver.checkpoint()
    for _ in range(STEPS):
        driver.step()
    driver.restart()
    assert driver.game.call("game_checkpoint", list=True)["latest"] == model.head
    recorded = []
    for line in open(driver.game.seen["record"]):
        if line.endswith("}\n") and line.startswith('{"kind":"result"'):
            result = json.loads(line)["result"]
            players = tuple(stretch["player"] for stretch in result.get("played_by", [{"player": "Ann"}]))
            recorded.append((result["outcome"], result.get("rewinds", 0), players))
    assert recorded == model.results
    [listed] = json.loads(driver.board.request("api/games")[1])
    assert listed["players"] == [", then ".join(model.results[-1][2])]
    assert model.loads >= 3 and len(model.saved) >= 2 and {"supervise", "stop", "go_on"} <= driver.taken
    with pytest.raises(ToolError):
        driver.game.rewind(checkpoint="c99")
