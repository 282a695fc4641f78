"""The lobby's tools, against the tests' own server."""

import time

from .client import ToolError
from .game import Game
from .waiting import PATIENCE

NAME, PASSWORD = "TestPilot", 'an "odd" pässword'


class Lobby:
    def __init__(self, manager, server):
        self.manager, self.server = manager, server
        self.client = manager.participant("pilot")
        self.events, self.answers = [], []

    def __call__(self, tool, /, **arguments):
        view = self.client.json(f"lobby_{tool}", **arguments)
        self.answers.append(view)
        self.events += view.get("events", [])
        return view

    def refusal(self, tool, /, **arguments):
        try:
            view = self(tool, **arguments)
        except ToolError as error:
            self.answers.append(str(error))
            return str(error)
        raise AssertionError(f"lobby_{tool} succeeded: {view}")

    def log_in(self):
        self("connect")
        self("login")
        return self

    def hear(self, kind, text=""):
        """The next event of this type that has this text."""
        deadline = time.monotonic() + PATIENCE
        while not (found := [event for event in self.events if event["type"] == kind and text in str(event)]):
            assert time.monotonic() < deadline, f"no {kind} {text} in {self.events}"
            self("wait")
        self.events.remove(found[0])
        return found[0]

    def sent(self, command):
        return [fields for name, sent, fields in self.server.received if sent == command and name in (NAME, None)]

    def game(self):
        """The online game, once it has loaded."""
        return Game(self.client, self.client.json("game_wait", game=self.hear("game_started")["game"], seconds=0))

    def leaks(self, *secrets):
        """The files and answers that hold any of these."""
        files = (path for path in self.manager.write_dir.rglob("*") if path.is_file())
        texts = {str(path): path.read_bytes() for path in files} | {"answers": str(self.answers).encode()}
        return [where for where, text in texts.items() if any(secret.encode() in text for secret in secrets)]
