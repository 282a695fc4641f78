"""A study in a folder of its own."""

import csv
import json
import sys

from .agent import Agent
from .manager import ROOT

COMMAND = ("arena", "plan.toml", "--out", "a study")
JOINING = f"""\
import os, pathlib, subprocess, sys, time
sys.path.insert(0, {str(ROOT / "tests")!r})
from harness import OPENING, Client, Game
token = {{"zk/token": {{"token": os.environ["GAME_MANAGER_TOKEN"]}}}}
client = Client.tcp(os.environ["ZK_TCP"]).initialize(experimental=token)
game = Game.join(client, os.environ["ZK_SEAT"])
"""
OUTSIDER = f'[[players]]\nname = "outsider"\nprovider = "external"\ncommand = "{sys.executable} client.py"\n'


class Study(Agent):
    def plan(self, text):
        (self.folder / "plan.toml").write_text(text)
        self.out = self.folder / "a study"
        return self

    def outsider(self, play, before=""):
        """Writes the client of `OUTSIDER`, in which `game` is its seat."""
        (self.folder / "client.py").write_text(f"{before}\n{JOINING}{play}\n")
        return self

    def results(self):
        return list(self.out.glob("games/*/result.json"))

    def rows(self, table="results.csv"):
        return list(csv.DictReader((self.out / table).open()))

    def scores(self, scenario, player):
        return [float(row["score"]) for row in self.rows() if (row["scenario"], row["player"]) == (scenario, player)]

    def tally(self):
        return json.loads((self.out / "results.json").read_text())
