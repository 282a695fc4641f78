"""One seat of one game."""

import base64
import functools
from collections.abc import Mapping, Sequence
from typing import Any

from .connection import Connection, Error
from .types import Command, EventType, GameResult, Observation, Sizes, Stepped

# One command, a list of them, or a model's text with their JSON in it.
Commands = Command | Mapping[str, Any] | Sequence[Command | Mapping[str, Any]] | str | None

USUAL_SECONDS = 15
FRAMES_PER_SECOND = 30
HOW_TO_ANSWER = """\
You are playing a real-time strategy game, to win it or to reach its GOAL. You get a report every few game seconds. \
Answer each with a sentence on your plan, and then one JSON list of commands, which may be empty. You have no tools."""


def check_step_seconds(seconds: float) -> None:
    if not seconds * FRAMES_PER_SECOND >= 1:
        raise ValueError(f"`step_seconds` must be at least 1/{FRAMES_PER_SECOND}, or no game time would pass")


class Game:
    # What the last step gave.
    observation: Observation
    text: str

    def __init__(self, connection: Connection, seat: str, owner: object) -> None:
        self.id = seat
        # A manager that nothing refers to is closed.
        self.connection, self._owner = connection, owner
        self._needs_briefing = True

    @property
    def over(self) -> bool:
        return self.observation["status"] == "over"

    @property
    def result(self) -> GameResult | None:
        return self.observation.get("result")

    def raise_if_void(self) -> None:
        if self.result and self.result["outcome"] == "void":
            raise Error(f"the game is void: {self.result['reason']}", "engine")

    @functools.cached_property
    def manual(self) -> str:
        """Instructions for a model that is to answer `text` with commands."""
        tools = self.connection.request("tools/list", {})["tools"]
        commands = next(tool["description"] for tool in tools if tool["name"] == "game_command")
        return "\n\n".join([HOW_TO_ANSWER, commands, self.call("game_help")])

    def step(
        self, commands: Commands = None, seconds: float = USUAL_SECONDS, until: Sequence[EventType] = ()
    ) -> Stepped:
        """Gives the commands, and lets game time pass. One that is refused raises nothing, and has its receipt."""
        return self.finish_step(self.begin_step(commands, seconds, until))

    def begin_step(
        self,
        commands: Commands,
        seconds: float,
        until: Sequence[EventType] = (),
        arrays: Sizes | None = None,
        actions: Sequence[Sequence[int]] = (),
    ) -> int:
        """For several seats of one game: time passes only once each has begun its step."""
        step = {"game": self.id, "commands": commands, "seconds": seconds, "until": until, "actions": actions}
        forms = {"briefing": self._needs_briefing, "arrays": arrays, "brief": arrays is not None}
        return self.connection.begin("game/step", step | forms)

    def finish_step(self, begun: int) -> Stepped:
        stepped: Stepped = self.connection.finish(begun)
        self.observation, self.text, self._needs_briefing = stepped["observation"], stepped["text"], False
        return stepped

    def call(self, tool: str, /, **arguments: Any) -> str:
        """Any tool of the manual, for this seat."""
        return self.connection.text(tool, game=self.id, **arguments)

    def json(self, tool: str, /, **arguments: Any) -> Any:
        return self.connection.json(tool, game=self.id, **arguments)

    def picture(self) -> bytes:
        """The map as this seat knows it, as a PNG."""
        blocks = self.connection.call("game_map", {"game": self.id, "format": "png"})["content"]
        return base64.b64decode(next(block["data"] for block in blocks if block["type"] == "image"))

    def checkpoint(self, label: str = "") -> str:
        """Returns its id."""
        return str(self.json("game_checkpoint", label=label)["checkpoint"])

    def rewind(self, checkpoint: str | None = None) -> None:
        self.json("game_rewind", checkpoint=checkpoint)
        self.step(seconds=0)

    def stop(self) -> None:
        """Ends it without a winner, and does not wait for that."""
        self.connection.begin("tools/call", {"name": "game_stop", "arguments": {"game": self.id}}, heed=False)
