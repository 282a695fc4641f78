"""JSON-RPC, a message to a line. It has no thread of its own, and serves one thread at a time."""

import itertools
import json
from typing import IO, Any


class Error(Exception):
    """What the manager refused, or why it cannot be reached. `kind` is as in the manual's list of errors."""

    def __init__(self, message: str, kind: str = "internal") -> None:
        super().__init__(message)
        self.kind = kind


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

    def send(self, method: str, params: Any, number: int | None = None) -> None:
        message = {"jsonrpc": "2.0", "method": method, "params": params} | ({"id": number} if number else {})
        try:
            self._writer.write(json.dumps(message, default=_plain, allow_nan=False).encode() + b"\n")
            self._writer.flush()
        except OSError as why:
            raise Error(f"the manager has gone: {why}") from None

    def begin(self, method: str, params: Any, *, heed: bool = True) -> int:
        """Sends a request. Unless it is to be heeded, its answer is dropped."""
        number = next(self._ids)
        self.send(method, params, number)
        if heed:
            self._answers[number] = None
        return number

    def finish(self, number: int) -> Any:
        while (answer := self._answers[number]) is None:
            if not (line := self._reader.readline()):
                raise Error("the manager has closed the connection")
            message = json.loads(line)
            # A message that could not be read is refused without its id.
            answered = message.get("id") or number
            if "method" not in message and answered in self._answers:
                self._answers[answered] = message
        del self._answers[number]
        if error := answer.get("error"):
            raise Error(error["message"], (error.get("data") or {}).get("kind", "invalid"))
        return answer["result"]

    def request(self, method: str, params: Any) -> Any:
        return self.finish(self.begin(method, params))

    def call(self, tool: str, arguments: dict[str, Any]) -> dict[str, Any]:
        result: dict[str, Any] = self.request("tools/call", {"name": tool, "arguments": arguments})
        if result.get("isError"):
            raise Error(result["content"][0]["text"], result["_meta"]["zk/error"]["kind"])
        return result

    def text(self, tool: str, /, **arguments: Any) -> str:
        return "\n".join(block["text"] for block in self.call(tool, arguments)["content"] if "text" in block)

    def json(self, tool: str, /, **arguments: Any) -> Any:
        return json.loads(self.text(tool, **arguments, format="json"))
