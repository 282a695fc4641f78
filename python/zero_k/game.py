"""One seat of one game."""

import functools
from collections.abc import Mapping, Sequence
from typing import Any

from .connection import Connection
from .types import Command, EventType, GameResult, Observation, Sizes, Stepped

# One command, a list of them, or a model's text with their JSON in it.
Commands = Command | Mapping[str, Any] | Sequence[Command | Mapping[str, Any]] | str | None

USUAL_SECONDS = 15
HOW_TO_ANSWER = """\
You are playing a real-time strategy game, to win it or to reach its GOAL. You get a report every few game seconds. \
Answer each with a sentence on your plan, and then one JSON list of commands, which may be empty. You have no tools."""


class Game:
    # What the last step gave.
    observation: Observation
    text: str

    def __init__(self, connection: Connection, seat: str, owner: object) -> None:
        self.id = seat
        # A manager that nothing refers to is closed.
        self._connection, self._owner = connection, owner
        self._needs_briefing = True

    @property
    def over(self) -> bool:
        return self.observation["status"] == "over"

    @property
    def result(self) -> GameResult | None:
        return self.observation.get("result")

    @functools.cached_property
    def manual(self) -> str:
        """Instructions for a model that is to answer `text` with commands."""
        tools = self._connection.request("tools/list", {})["tools"]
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
        return self._connection.begin("game/step", step | forms)

    def finish_step(self, begun: int) -> Stepped:
        stepped: Stepped = self._connection.finish(begun)
        self.observation, self.text, self._needs_briefing = stepped["observation"], stepped["text"], False
        return stepped

    def call(self, tool: str, /, **arguments: Any) -> str:
        """Any tool of the manual, for this seat."""
        return self._connection.text(tool, game=self.id, **arguments)

    def json(self, tool: str, /, **arguments: Any) -> Any:
        return self._connection.json(tool, game=self.id, **arguments)

    def checkpoint(self, label: str = "") -> str:
        """Returns its id."""
        return str(self.json("game_checkpoint", label=label)["checkpoint"])

    def rewind(self, checkpoint: str | None = None) -> None:
        self.json("game_rewind", checkpoint=checkpoint)
        self.step(seconds=0)

    def stop(self) -> None:
        """Ends it without a winner, and does not wait for that."""
        self._connection.begin("tools/call", {"name": "game_stop", "arguments": {"game": self.id}}, heed=False)
