"""The listener, the lock that all state is under, and the controls for tests."""

import itertools
import socket
import threading
import traceback
import uuid
from contextlib import suppress
from dataclasses import KW_ONLY, dataclass, field
from pathlib import Path

from . import login, room_requests, users, wire
from .chat import Chat
from .connection import Connection
from .dedicated import DedicatedGame
from .engines import Engines
from .matchmaker import Matchmaker
from .person import Person
from .room import Room

BEFORE_LOGIN = {"Login": login.login, "Register": login.register}


@dataclass(eq=False)
class LobbyServer:
    """The settings may also be changed while it runs."""

    folder: Path
    data_dirs: list = field(default_factory=list)
    _: KW_ONLY
    engine: str = "106.0"
    game: str = "Practice 1"
    maps: list = field(default_factory=lambda: ["Practice Duel", "Practice Hills"])
    options: dict = field(default_factory=dict)  # mod options that override every room's
    host_commands: list = field(default_factory=list)  # for the autohost link; `{name}` stands for each player
    host: type = DedicatedGame
    status_every_s: float = 25
    counts_every_s: float = 5
    ready_check_s: float = 25
    ban_step_s: float = 10
    unsynced_wait_s: float = 10
    force_start_s: float | None = 5  # after the last player has loaded
    countdown_s: int = 4  # the engine's own, once all are ready
    exit_delay_s: float = 1
    rated_after_s: float = 60
    full: bool = False

    def __post_init__(self):
        self.received, self.dropped_says, self.bad_lines, self.session_tokens, self.games = [], [], [], [], []
        self.accounts, self.users, self.rooms = {}, {}, {}
        self.failed_logins = 0
        self.room_ids = itertools.count(1)
        self.lock = threading.RLock()
        self.hearing = threading.Event()
        self.hearing.set()
        self.chat, self.matchmaker = Chat(self), Matchmaker(self)
        self.engines = Engines(self.folder, self.data_dirs)
        self._connections, self._faults = [], []
        self._closed = threading.Event()
        self._handlers = {
            "GetCustomGameMode": lambda user, request: user.send("CustomGameModeResponse", **request),
            "ChangeUserStatus": users.change_status,
            "Say": self.chat.say,
            "JoinChannel": self.chat.join,
            "LeaveChannel": self.chat.leave,
            "OpenBattle": room_requests.open_battle,
            "BattleUpdate": room_requests.update_battle,
            "JoinBattle": room_requests.join_battle,
            "LeaveBattle": room_requests.leave_battle,
            "UpdateUserBattleStatus": room_requests.update_status,
            "UpdateBotStatus": room_requests.update_bot,
            "RemoveBot": room_requests.remove_bot,
            "SetModOptions": room_requests.set_mod_options,
            "SetMapOptions": room_requests.set_map_options,
            "RequestConnectSpring": room_requests.request_connect,
            "MatchMakerQueueRequest": self.matchmaker.request,
            "AreYouReadyResponse": self.matchmaker.answer,
        }

    def __enter__(self):
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        threading.Thread(target=self._accept, daemon=True).start()
        self._repeat(lambda: self.status_every_s, self.matchmaker.announce)
        self._repeat(lambda: self.counts_every_s, lambda: [room.announce_counts() for room in self.rooms.values()])
        return self

    def __exit__(self, *_):
        with self.lock:
            self._closed.set()
        self.engines.close()
        self._listener.shutdown(socket.SHUT_RDWR)
        for connection in self._connections:
            connection.cut()
        self.hearing.set()
        assert not self._faults, f"the lobby server itself failed:\n{self._faults[0]}"

    # For tests.

    def add_account(self, name, password, banned=False, **traits):
        with self.lock:
            return self.create_account(name, wire.password_hash(password), banned=banned, **traits)

    def person(self, name, password="test", **traits):
        if name.lower() not in self.accounts:
            self.add_account(name, password, **traits)
        person = Person(self, name)
        person.login(password)
        return person

    def add_room(self, **header):
        """Opens one of the server's own rooms, which stay when empty."""
        with self.lock:
            room = Room(self, "Autohost #1", header, permanent=True)
            room.open()
            return room

    def drop(self, name):
        with self.lock:
            connection = self.users[name].connection
            connection.cut()
            self.hang_up(connection)

    def send(self, name, line):
        with self.lock:
            self.users[name].connection.send_line(line)

    @property
    def deaf(self):
        """Traffic is held, not lost, as on a stalled TCP link. New connections get no greeting meanwhile."""
        return not self.hearing.is_set()

    @deaf.setter
    def deaf(self, is_deaf):
        (self.hearing.clear if is_deaf else self.hearing.set)()

    # For the server's parts.

    def run(self, action, *arguments):
        """Every thread enters here. A bug fails the test when the server closes."""
        with self.lock:
            try:
                if not self._closed.is_set():
                    action(*arguments)
            except Exception:
                self._faults.append(traceback.format_exc())
                traceback.print_exc()

    def later(self, seconds, action, *arguments):
        def wait():
            self._closed.wait(seconds)
            self.run(action, *arguments)

        threading.Thread(target=wait, daemon=True).start()

    def _repeat(self, period, action):
        def tick():
            action()
            self._repeat(period, action)

        self.later(period(), tick)

    def broadcast(self, command, /, **fields):
        for user in self.users.values():
            user.send(command, **fields)

    def create_account(self, name, password_hash, **traits):
        account = users.Account(500101 + len(self.accounts), name, password_hash, **traits)
        self.accounts[name.lower()] = account
        return account

    def new_session_token(self):
        self.session_tokens.append(str(uuid.uuid4()))
        return self.session_tokens[-1]

    def _accept(self):
        with suppress(OSError), self._listener:
            while True:
                self.run(self._greet, *self._listener.accept())

    def _greet(self, link, address):
        connection = Connection(self, link, f"{len(self._connections) + 1} {address[0]}:{address[1]}")
        self._connections.append(connection)
        login.welcome(self, connection)
        connection.start()

    def handle(self, connection, line):
        if not connection.is_open:
            return
        user = connection.user
        try:
            command, fields = wire.split(line)
            self.received.append((user and user.name, command, fields))
            request = wire.understand(command, fields)
            if command in BEFORE_LOGIN:
                BEFORE_LOGIN[command](self, connection, request)
            elif user:
                self._handlers[command](user, request)
            else:
                raise wire.BadLine("Microsoft.CSharp.RuntimeBinder.RuntimeBinderException: no overload fits")
        except wire.BadLine as error:
            self.bad_lines.append(line)
            who = f"[{connection.label} {user.name if user else ''}]"
            connection.notice(f"{who} error processing line {line} : {error}\r\n   at (stack trace)")

    def hang_up(self, connection):
        connection.close()
        if connection.user:
            login.logout(self, connection.user)
