"""A launched game, as the lobby sees it."""

import time

from .script import host_script


class Game:
    """Subclasses supply `say` and `stop`, and call `on_end` once the engine is gone."""

    def __init__(self, room, lineup, on_end, port, autohost_port):
        self.server, self.room, self.lineup, self.on_end, self.port = room.server, room, lineup, on_end, port
        self.script = host_script(room, lineup, port, autohost_port)
        self.process = self.winners = None
        self.has_begun = False
        self.defeated = set()
        self.admitted = set(lineup.people)
        self.idle_clients = []
        self._launched_at = time.monotonic()

    def age(self):
        return time.monotonic() - self._launched_at

    def is_alive_in(self, name):
        return name in self.lineup.allies and name not in self.defeated

    def admit(self, name, password):
        if name not in self.admitted:
            self.admitted.add(name)
            self.say(f"/adduser {name} {password}")


class PretendGame(Game):
    """Runs no engine: pass it as `host`, and end it with `finish`."""

    def __init__(self, room, lineup, on_end):
        super().__init__(room, lineup, on_end, port=8452, autohost_port=0)
        self.said = []

    def say(self, text):
        self.said.append(text)

    def stop(self):
        self.server.run(self.on_end, self)

    def finish(self, winners):
        self.has_begun, self.winners = True, winners
        self.stop()
