"""One client's socket."""

import queue
import socket
import threading
from contextlib import suppress

from .wire import Place, encode


class Connection:
    def __init__(self, server, link, label):
        self.server, self.link, self.label = server, link, label
        self.user = None
        self.is_open = True
        # A queue keeps a client that does not read from stalling the server.
        self._outbox = queue.SimpleQueue()
        link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)

    def start(self):
        for work in (self._read, self._write):
            threading.Thread(target=work, daemon=True).start()

    def send(self, command, /, **fields):
        self.send_line(encode(command, fields))

    def send_line(self, line):
        self._outbox.put(line.removesuffix("\n").encode(errors="replace") + b"\n")

    def notice(self, text):
        name = self.user and self.user.name
        self.send("Say", IsEmote=False, Place=Place.MESSAGE_BOX, Ring=False, Target=name, Text=text, User=name)

    def close(self):
        """Lines already queued still go out."""
        self.is_open = False
        self._outbox.put(None)

    def cut(self):
        self.close()
        with suppress(OSError):
            self.link.shutdown(socket.SHUT_RDWR)

    def _read(self):
        with suppress(OSError), self.link.makefile("rb") as lines:
            for line in lines:
                self.server.hearing.wait()
                if line.endswith(b"\n"):
                    self.server.run(self.server.handle, self, line.decode(errors="replace").rstrip("\r\n"))
        self.server.hearing.wait()
        self.server.run(self.server.hang_up, self)

    def _write(self):
        with suppress(OSError):
            while data := self._outbox.get():
                self.server.hearing.wait()
                self.link.sendall(data)
        self.server.hearing.wait()
        self.cut()
        self.link.close()
