"""A game-manager: one of our own, or one that is running already."""

import contextlib
import importlib.metadata
import os
import shutil
import socket
import subprocess
import tempfile
import weakref
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self, Unpack

from .connection import Connection, Error
from .game import Game
from .types import Listing, StartGame

PROGRAM = "game-manager"
# The records of a scratch folder's oldest games are deleted past this.
SCRATCH_MB = 100

StrPath = str | os.PathLike[str]


class Settings(StartGame, total=False):
    """The arguments of the tool `lobby_start_game`, and a scenario's name or TOML file."""

    scenario: StrPath


def _program() -> str:
    """The wheel's own comes before the PATH's, which may be of another version."""
    with contextlib.suppress(importlib.metadata.PackageNotFoundError):
        files = importlib.metadata.files("zero-k-agent") or []
        own = next((str(file.locate()) for file in files if file.stem == PROGRAM), None)
        if own and "GAME_MANAGER_BIN" not in os.environ:
            return own
    found = shutil.which(os.environ.get("GAME_MANAGER_BIN") or PROGRAM)
    if not found:
        raise Error(f"{PROGRAM} is not installed; install the wheel, or set GAME_MANAGER_BIN", "not_installed")
    return found


def _environment(command: Sequence[str]) -> dict[str, str]:
    """Less the secrets that a manager has no use for. With a dashboard it starts agents, which need their keys."""
    starts_agents = any(part.startswith("--dashboard") for part in command)
    needed = ("ZK_PASSWORD", "GAME_MANAGER_TOKEN", *["_API_KEY"] * starts_agents)
    return {
        name: value
        for name, value in os.environ.items()
        if name.endswith(needed) or not name.upper().endswith(("KEY", "TOKEN", "SECRET", "PASSWORD"))
    }


def _arguments(settings: Settings) -> dict[str, Any]:
    arguments: dict[str, Any] = dict(settings)
    if scenario := arguments.pop("scenario", None):
        if (file := Path(scenario).expanduser()).suffix:
            scenario, source = file.stem, file.read_text(encoding="utf-8-sig")
            if not source.strip():
                raise ValueError(f"the scenario file {file} is empty")
            arguments["setup"] = (arguments.get("setup") or {}) | {"scenario_source": source}
        arguments["options"] = (arguments.get("options") or {}) | {"scenario": str(scenario)}
    return arguments


def _release(held: contextlib.ExitStack, owner: int) -> None:
    """A fork leaves its parent's manager and folder alone."""
    if os.getpid() == owner:
        held.close()


class Manager:
    """Starts a manager, which ends with `close` or with this process.

    Games are kept in `write_dir`, which is `~/.spring-loom` unless given. With `scratch` they are kept in a temporary
    folder in its place. `flags` are further arguments of game-manager.
    """

    def __init__(
        self,
        write_dir: StrPath | None = None,
        *,
        scratch: bool = False,
        spring_home: StrPath | None = None,
        keep_warm: bool = False,
        flags: Sequence[str] = (),
    ) -> None:
        with contextlib.ExitStack() as held:
            command = [_program(), "--stdio", *flags, *["--keep-warm"] * keep_warm]
            if scratch and write_dir is None:
                write_dir = tempfile.mkdtemp(prefix="zero-k-")
                held.callback(shutil.rmtree, write_dir, ignore_errors=True)
                command += [f"--matches-budget-mb={SCRATCH_MB}", "--autosave-s=0"]
            paths = {"write-dir": write_dir, "spring-home": spring_home}
            command += [f"--{flag}={os.fspath(path)}" for flag, path in paths.items() if path is not None]
            self._command, self._running = command, held.enter_context(contextlib.ExitStack())
            self.restart()
            self._close = weakref.finalize(self, _release, held.pop_all(), os.getpid())

    def restart(self) -> None:
        """Starts the manager anew on the same folder, as after its death. Its games end, and their checkpoints stay."""
        if not self._command:
            raise Error("only a manager that was started here can be restarted", "impossible")
        self._running.close()
        errors = self._running.enter_context(tempfile.TemporaryFile())
        # In a session of its own, it outlives an interrupt that Python catches.
        pipe = subprocess.PIPE
        process = subprocess.Popen(
            self._command,
            stdin=pipe,
            stdout=pipe,
            stderr=errors,
            env=_environment(self._command),
            start_new_session=True,
        )
        self._running.callback(process.communicate)
        assert process.stdout and process.stdin
        try:
            self._open(Connection(process.stdout, process.stdin), None)
        except Error:
            process.wait()
            errors.seek(0)
            raise Error(errors.read().decode(errors="replace").strip(), "invalid") from None

    @classmethod
    def connect(cls, address: str, token: str | None = None) -> Self:
        """To a manager that serves `--tcp` at `HOST:PORT`."""
        host, _, port = address.rpartition(":")
        self = cls.__new__(cls)
        self._command = []
        with contextlib.ExitStack() as held:
            link = held.enter_context(socket.create_connection((host.strip("[]") or "127.0.0.1", int(port))))
            link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            reader, writer = held.enter_context(link.makefile("rb")), held.enter_context(link.makefile("wb"))
            self._open(Connection(reader, writer), token)
            self._close = weakref.finalize(self, _release, held.pop_all(), os.getpid())
        return self

    def _open(self, connection: Connection, token: str | None) -> None:
        self.connection = connection
        capabilities = {"experimental": {"zk/token": {"token": token}}} if token else {}
        client = {"name": "python", "version": "1"}
        hello = {"protocolVersion": "2025-06-18", "capabilities": capabilities, "clientInfo": client}
        connection.request("initialize", hello)
        connection.send("notifications/initialized", {})

    def start(self, **settings: Unpack[Settings]) -> Game:
        """Returns the first seat once the game has loaded."""
        return self.join(self.launch(**settings)[0])

    def launch(self, **settings: Unpack[Settings]) -> list[str]:
        """Returns the id of each seat, to `join`."""
        return self._seats(self.connection.json("lobby_start_game", **_arguments(settings)))

    def fork(self, checkpoint: str) -> list[str]:
        """As `launch`, but the new game goes on from a checkpoint, of this manager or of an earlier one."""
        return self._seats(self.connection.json("game_rewind", checkpoint=checkpoint, fork=True))

    @staticmethod
    def _seats(seen: dict[str, Any]) -> list[str]:
        if seen["result"] and seen["frame"] == 0:
            raise Error(f"the game did not start: {seen['result']['reason']}", "engine")
        return [seen["game"], *seen.get("other_seats", [])]

    def join(self, seat: str) -> Game:
        game = Game(self.connection, seat, owner=self)
        game.step(seconds=0)
        return game

    def listing(self) -> Listing:
        """Its games, and the games, maps, opponents and scenarios that can be played."""
        listing: Listing = self.connection.json("game_list")
        return listing

    def close(self) -> None:
        self._close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
