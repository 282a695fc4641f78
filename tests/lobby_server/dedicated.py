"""A game on spring-dedicated, followed and steered over its autohost link."""

import re
import socket
import threading
from contextlib import suppress

from .game import Game

PLAYING, GAME_OVER, SERVER_TEXT, LOADED, DEFEATED = 2, 3, 4, 10, 14
START_DEADLINE_S = 160
QUIT_S = 3


def udp_socket():
    link = socket.socket(type=socket.SOCK_DGRAM)
    link.bind(("127.0.0.1", 0))
    return link


class DedicatedGame(Game):
    def __init__(self, room, lineup, on_end):
        self._link = udp_socket()
        with udp_socket() as probe:
            super().__init__(room, lineup, on_end, probe.getsockname()[1], self._link.getsockname()[1])
        self.log = []
        self.connected, self.loaded = set(), set()
        self._needed = set(lineup.allies) | {bot["Owner"] for bot in lineup.bots}
        self._address, self._unsent = None, []
        self.process = self.server.engines.dedicated(self.script)
        self.server.later(START_DEADLINE_S, self._give_up_waiting)
        threading.Thread(target=self._watch, daemon=True).start()

    def say(self, text):
        with self.server.lock, suppress(OSError):
            # The engine's address is known only from its first datagram.
            if self._address:
                self._link.sendto(text.encode(), self._address)
            else:
                self._unsent.append(text)

    def stop(self):
        self.say("/kill")
        self.server.later(QUIT_S, self.process.kill)

    def _watch(self):
        self._link.settimeout(0.05)
        with self._link:
            while True:
                is_gone = self.process.poll() is not None
                try:
                    self.server.run(self._hear, *self._link.recvfrom(65536))
                except TimeoutError:
                    if is_gone:
                        break
        self.server.run(self.on_end, self)

    def _hear(self, datagram, address):
        self._address = address
        while self._unsent:
            self.say(self._unsent.pop(0))
        kind, body = datagram[0], datagram[1:]
        if kind == PLAYING:
            self.has_begun = True
        elif kind == GAME_OVER and self.winners is None:
            self.winners = list(body[2:])
            self.server.later(self.server.exit_delay_s, self.stop)
        elif kind == SERVER_TEXT:
            self.log.append(body.decode(errors="replace"))
            if found := re.search(r"Connection established \(given id (\d+)\)", self.log[-1]):
                self._on_connected(self._name(int(found[1])))
        elif kind == LOADED:
            self._on_loaded(self._name(body[0]))
        elif kind == DEFEATED:
            self.defeated.add(self._name(body[0]))

    def _name(self, number):
        return dict(enumerate(self.lineup.people)).get(number)

    def _on_connected(self, name):
        if name in self.connected:
            return
        self.connected.add(name)
        is_last = name in self._needed and self.connected >= self._needed
        for command in self.server.host_commands:
            # Not held for the others, as this player may finish loading before they connect.
            if "{name}" in command and name in self.lineup.allies:
                self.say(command.replace("{name}", name))
            elif "{name}" not in command and is_last:
                self.say(command)

    def _on_loaded(self, name):
        self.loaded.add(name)
        if name in self._needed and self.loaded >= self._needed and self.server.force_start_s is not None:
            self.server.later(self.server.force_start_s, self._force_start)

    def _force_start(self):
        if not self.has_begun:
            self.say("/forcestart")

    def _give_up_waiting(self):
        if not self.room.queue:
            self._force_start()
        elif not self.has_begun and self.room.game is self:
            for name in self._needed - self.loaded:
                self.server.matchmaker.ban(name)
            self.stop()
