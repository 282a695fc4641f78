"""One seat, played through the tools' JSON."""

import json
import math
from pathlib import Path

OPENING = [
    {
        "type": "job",
        "units": "commander",
        "jobs": [
            {"job": "build", "list": [{"name": "factorycloak"}, {"name": "staticmex", "count": 3}]},
            "energy",
            "assist",
        ],
    },
    {"type": "squad", "name": "main", "task": "sweep", "min_size": 24},
    {"type": "produce", "mix": [{"name": "cloakraid", "squad": "main"}]},
]


def distance(a, b):
    return math.hypot(a["x"] - b["x"], a["z"] - b["z"])


class Game:
    def __init__(self, client, seen):
        self.client, self.id, self.events = client, seen["game"], []
        self.note(seen)
        while self.seen["status"] == "loading":
            self.note(self.call("game_wait", seconds=0))

    @classmethod
    def start(cls, client, **arguments):
        options = {"shuffle": "off", **arguments.pop("options", {})}
        usual = {"game": "Practice"} | ({} if "enemies" in arguments.get("setup", {}) else {"opponent": "NullAI"})
        return cls(client, client.json("lobby_start_game", **usual | arguments, options=options))

    @classmethod
    def join(cls, client, game):
        return cls(client, client.json("game_observe", game=game))

    def note(self, seen):
        self.seen = seen
        self.events += seen["events"]
        return seen

    def call(self, tool, /, **arguments):
        return self.client.json(tool, game=self.id, **arguments)

    def text(self, tool, /, **arguments):
        return self.client.text(tool, game=self.id, **arguments)

    def observe(self, **arguments):
        self.seen = self.call("game_observe", **arguments)
        return self.seen

    def receipts(self, *commands):
        return self.call("game_command", commands=commands)["receipts"]

    def order(self, *commands):
        receipts = self.receipts(*commands)
        assert all(receipt["ok"] for receipt in receipts), receipts
        return receipts[-1]

    def refusal(self, command):
        [receipt] = self.receipts(command)
        assert not receipt["ok"], receipt
        return receipt["error"]

    def wait(self, seconds):
        """All of that game time, however many calls it takes."""
        goal = self.observe()["frame"] + round(seconds * 30)
        while self.seen["frame"] < goal and self.seen["status"] != "over":
            self.note(self.call("game_wait", seconds=(goal - self.seen["frame"]) / 30, until=[]))
        return self.seen

    def play_until(self, condition, within_s, step=1):
        limit = self.observe()["frame"] + within_s * 30
        while not (value := condition()):
            over = self.seen["status"] == "over"
            assert self.seen["frame"] < limit and not over, self.text("game_observe")
            self.wait(step)
        return value

    def finish(self, within_s=1200):
        return self.play_until(lambda: self.seen["result"], within_s, step=30)

    def units(self, kind, finished=True):
        chosen = (unit for unit in self.seen["units"] if kind in (unit["name"], unit["role"]))
        return [unit for unit in chosen if unit["finished"] or not finished]

    def unit(self, kind):
        return self.units(kind)[0]

    def enemies(self, name):
        return [enemy for enemy in self.seen["enemies"] if enemy["name"] == name]

    def killed(self, name):
        return sum(event.get("enemy_name") == name for event in self.events_of("enemy_destroyed"))

    def warned(self, sign):
        return [event["text"] for event in self.events_of("warning") if event["sign"] == sign]

    def squad(self, name):
        return next(squad for squad in self.seen["squads"] if squad["name"] == name)

    def events_of(self, kind):
        return [event for event in self.events if event["type"] == kind]

    def rewind(self, **arguments):
        return Game(self.client, self.call("game_rewind", **arguments))

    def record(self):
        return [json.loads(line) for line in Path(self.seen["record"]).read_text().splitlines()]
