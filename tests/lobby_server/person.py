"""A scripted user on a real socket."""

import itertools
import socket
import threading
from contextlib import suppress

from harness.waiting import PATIENCE

from .script import client_script
from .wire import BadLine, encode, password_hash, split


class Person:
    def __init__(self, server, name=None):
        self.server, self.name = server, name
        self.received = []
        self.closed = False
        self._taken = set()
        self._fences = itertools.count()
        self._changed = threading.Condition()
        self._link = socket.create_connection(("127.0.0.1", server.port))
        self._link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        threading.Thread(target=self._read, daemon=True).start()

    def _read(self):
        with suppress(OSError), self._link, self._link.makefile("rb") as lines:
            for line in lines:
                # A test may inject lines that are no messages.
                with suppress(BadLine), self._changed:
                    self.received.append(split(line.decode(errors="replace")))
                    self._changed.notify_all()
        with self._changed:
            self.closed = True
            self._changed.notify_all()

    def send(self, command, /, **fields):
        self.send_line(encode(command, fields))

    def send_line(self, line):
        self._link.sendall(line.encode() + b"\n")

    def take(self, command, /, **wanted):
        """The oldest message not yet taken that has this command and these field values."""

        def find():
            for index, (name, fields) in enumerate(self.received):
                if name == command and index not in self._taken and fields | wanted == fields:
                    return index
            return None

        with self._changed:
            self._changed.wait_for(lambda: find() is not None or self.closed, PATIENCE)
            index = find()
            assert index is not None, f"{self.name} got no {command} {wanted}; last received: {self.received[-3:]}"
            self._taken.add(index)
            return self.received[index][1]

    def fence(self):
        """Returns once the server has handled all that was sent, and its answers are here."""
        name = f"fence{next(self._fences)}"
        self.send("GetCustomGameMode", ShortName=name)
        self.take("CustomGameModeResponse", ShortName=name)

    def login(self, password):
        fields = {"UserID": 0, "InstallID": f"install-{self.name}", "ClientType": 1, "LobbyVersion": "Scripted 1"}
        self.send("Login", Name=self.name, PasswordHash=password_hash(password), **fields)
        assert self.take("LoginResponse")["ResultCode"] == 0
        self.take("UserProfile")

    def join_game(self, connect):
        """Runs a headless engine that gives no orders, until the game ends."""
        with self.server.lock:
            process = self.server.engines.headless(self.name, client_script(self.name, connect))
            for game in self.server.games:
                if game.port == connect["Port"]:
                    game.idle_clients.append(process)
        return process

    def close(self):
        with suppress(OSError):
            self._link.shutdown(socket.SHUT_RDWR)
