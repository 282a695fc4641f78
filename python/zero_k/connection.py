"""JSON-RPC, a message to a line. It has no thread of its own: one of those that wait reads for them all."""

import contextlib
import itertools
import json
import os
import sys
import threading
import weakref
from collections.abc import Sequence
from typing import IO, Any


class Error(Exception):
    """What the manager refused, or why it cannot be reached. `kind` is as in the manual's list of errors."""

    def __init__(self, message: str, kind: str = "internal") -> None:
        super().__init__(message)
        # An async vector raises its worker's error again as `Error(error)`.
        self.kind: str = getattr(message, "kind", kind)


def _plain(value: Any) -> Any:
    """For numpy's numbers and arrays."""
    if not hasattr(value, "tolist"):
        raise TypeError(f"a {type(value).__name__} cannot be sent as JSON")
    return value.tolist()


class Connection:
    def __init__(self, reader: IO[bytes], writer: IO[bytes]) -> None:
        self._reader, self._writer = reader, writer
        self._ids = itertools.count(1)
        self._answers: dict[int, dict[str, Any] | None] = {}
        self._writing, self._changed, self._is_being_read = threading.Lock(), threading.Condition(), False
        # The manager has gone, or belongs to the process from which this one was forked.
        self.is_lost = self.is_inherited = False
        _CONNECTIONS.add(self)

    def _let_go(self) -> None:
        """A fork must not take its parent's answers, nor hold open the pipe whose end stops the manager."""
        self.is_inherited = True
        # To close the streams would send what the parent had yet to send.
        with open(os.devnull, "r+b") as nothing:
            for stream in (self._reader, self._writer):
                with contextlib.suppress(ValueError):
                    os.dup2(nothing.fileno(), stream.fileno(), inheritable=False)

    def _lose(self, why: object) -> Error:
        self.is_lost = True
        return Error(f"the manager has gone: {why}")

    def _check_process(self) -> None:
        """Before any lock is taken, since a thread that a fork has left behind may hold it."""
        if self.is_inherited:
            advice = "reset the environment here, or start a Manager here"
            raise Error(f"this manager belongs to the process from which this one was forked; {advice}", "impossible")

    def send(self, method: str, params: Any, number: int | None = None) -> None:
        self._check_process()
        message = {"jsonrpc": "2.0", "method": method, "params": params} | ({"id": number} if number else {})
        # A model's text may have half of a surrogate pair, which is no JSON.
        line = json.dumps(message, default=_plain, allow_nan=False, ensure_ascii=False).encode(errors="replace")
        try:
            with self._writing:
                self._writer.write(line + b"\n")
                self._writer.flush()
        except (OSError, ValueError) as why:
            raise self._lose(why) from None

    def begin(self, method: str, params: Any, *, heed: bool = True) -> int:
        """Sends a request. Unless it is to be heeded, its answer is dropped."""
        self._check_process()
        with self._changed:
            number = next(self._ids)
            if heed:
                self._answers[number] = None
        try:
            self.send(method, params, number)
        except BaseException:
            self._forget([number])
            raise
        return number

    def _forget(self, numbers: Sequence[int]) -> None:
        with self._changed:
            for number in numbers:
                self._answers.pop(number, None)

    def wait_for_all(self, numbers: Sequence[int]) -> None:
        """Raises the first refusal at once, since the other requests may be waiting for that one."""
        self._check_process()
        while True:
            with self._changed:
                answers = [self._answers[number] for number in numbers]
                if error := next((answer["error"] for answer in answers if answer and "error" in answer), None):
                    self._forget(numbers)
                    raise Error(error["message"], (error.get("data") or {}).get("kind", "invalid"))
                if None not in answers:
                    return
                if self._is_being_read:
                    self._changed.wait()
                    continue
                self._is_being_read = True
            self._read_one()

    def _read_one(self) -> None:
        message = None
        try:
            message = self._receive()
        finally:
            with self._changed:
                if message and "method" not in message:
                    # A message that could not be read is refused without its id, so it may be any that waits.
                    for number, answer in self._answers.items():
                        if answer is None and message.get("id") in (number, None):
                            self._answers[number] = message
                self._is_being_read = False
                self._changed.notify_all()

    def _receive(self) -> dict[str, Any]:
        try:
            line = self._reader.readline()
        except (OSError, ValueError) as why:
            raise self._lose(why) from None
        if not line.endswith(b"\n"):
            raise self._lose("it has closed the connection")
        message: dict[str, Any] = json.loads(line)
        return message

    def finish(self, number: int) -> Any:
        self.wait_for_all([number])
        with self._changed:
            answer: Any = self._answers.pop(number)
        return answer["result"]

    def request(self, method: str, params: Any) -> Any:
        return self.finish(self.begin(method, params))

    def begin_call(self, tool: str, arguments: dict[str, Any]) -> int:
        return self.begin("tools/call", {"name": tool, "arguments": arguments})

    def finish_call(self, number: int) -> dict[str, Any]:
        result: dict[str, Any] = self.finish(number)
        if result.get("isError"):
            raise Error(result["content"][0]["text"], result["_meta"]["zk/error"]["kind"])
        return result

    def call(self, tool: str, arguments: dict[str, Any]) -> dict[str, Any]:
        return self.finish_call(self.begin_call(tool, arguments))

    def text(self, tool: str, /, **arguments: Any) -> str:
        return text_of(self.call(tool, arguments))

    def json(self, tool: str, /, **arguments: Any) -> Any:
        return json.loads(self.text(tool, **arguments, format="json"))


def text_of(result: dict[str, Any]) -> str:
    return "\n".join(block["text"] for block in result["content"] if "text" in block)


_CONNECTIONS = weakref.WeakSet[Connection]()


def _let_go_of_all() -> None:
    for connection in _CONNECTIONS:
        connection._let_go()


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_let_go_of_all)
