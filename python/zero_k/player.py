"""Makes a function a player."""

import json
import os
import sys
import time
from collections.abc import Callable
from typing import Any, Unpack

from .answer import Answer
from .game import Game
from .manager import Manager, Settings
from .types import GameResult, Preamble, Report, Tokens

LONGEST_WAIT_S = 86_400


def play(decide: Callable[[Game], Any], **settings: Unpack[Settings]) -> GameResult:
    """Plays one game, in which `decide` is called at each turn and returns what `Answer.of` takes.

    Run by the arena as an `external` player, it takes the seat that it is given, and `settings` count for nothing. Its
    tokens are counted there, and at `max_tokens` its standing orders play on alone.
    """
    address = os.environ.get("ZK_TCP")
    with Manager.connect(address, os.environ.get("GAME_MANAGER_TOKEN")) if address else Manager() as manager:
        game = manager.join(os.environ["ZK_SEAT"]) if address else manager.start(**settings)
        tokens_left = int(os.environ.get("ZK_MAX_TOKENS", sys.maxsize))
        instructions = None
        while not (result := game.result):
            if tokens_left <= 0:
                game.step(seconds=LONGEST_WAIT_S)
                continue
            prompt, frame, began = game.text, game.observation["frame"], time.monotonic()
            answer = Answer.of(decide(game))
            report = _report(answer) | Report(game=game.id, prompt=prompt, frame_seen=frame, frame_applied=frame)
            report["wall_ms"] = round((time.monotonic() - began) * 1000)
            before, instructions = instructions, game.manual if answer.instructions is None else answer.instructions
            if instructions != before:
                report |= Report(preamble=Preamble(instructions=instructions), opens_context=True)
            manager.connection.request("agent/report", report)
            game.step(answer.commands, answer.seconds)
            tokens_left -= answer.input_tokens + answer.cache_read_tokens + answer.cache_write_tokens
            tokens_left -= answer.output_tokens
        return result


def _report(answer: Answer) -> Report:
    said = answer.commands
    return Report(
        model=answer.model,
        text=said if isinstance(said, str) else json.dumps(said or [], default=str),
        tokens=Tokens(
            input=answer.input_tokens,
            cache_read=answer.cache_read_tokens,
            cache_write=answer.cache_write_tokens,
            output=answer.output_tokens,
        ),
        cost=answer.cost,
        answered_as=answer.model or None,
        fingerprint=answer.fingerprint,
        reasoning=answer.reasoning,
        reasoning_tokens=answer.reasoning_tokens,
    )
