"""What a player's function returns, and what that cost."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from .game import USUAL_SECONDS, Commands


@dataclass
class Answer:
    """Tokens of `input_tokens` are those that no cache had a part in."""

    commands: Commands = None
    # Game seconds until the next turn.
    seconds: float = USUAL_SECONDS
    model: str = ""
    input_tokens: int = 0
    cache_read_tokens: int = 0
    cache_write_tokens: int = 0
    output_tokens: int = 0
    reasoning: str | None = None
    reasoning_tokens: int | None = None
    fingerprint: str | None = None
    cost: float | None = None
    # The system prompt, if it was not the game's manual.
    instructions: str | None = None

    @classmethod
    def of(cls, returned: Any) -> Self:
        """From commands, or from a whole response of Chat Completions, Responses or Anthropic's Messages."""
        if isinstance(returned, cls):
            return returned
        response = returned.model_dump() if hasattr(returned, "model_dump") else returned
        if not isinstance(response, Mapping) or not {"choices", "output", "content"} & response.keys():
            return cls(returned)
        usage = response.get("usage") or {}
        into, out = (
            ("prompt_tokens", "completion_tokens") if "choices" in response else ("input_tokens", "output_tokens")
        )
        cached = (usage.get(f"{into}_details") or {}).get("cached_tokens") or 0
        text, reasoning = _words(response)
        return cls(
            text,
            model=response.get("model") or "",
            input_tokens=(usage.get(into) or 0) - cached,
            cache_read_tokens=usage.get("cache_read_input_tokens") or cached,
            cache_write_tokens=usage.get("cache_creation_input_tokens") or 0,
            output_tokens=usage.get(out) or 0,
            reasoning=reasoning or None,
            reasoning_tokens=(usage.get(f"{out}_details") or {}).get("reasoning_tokens"),
            fingerprint=response.get("system_fingerprint"),
        )


def _words(response: Mapping[str, Any]) -> tuple[str, str]:
    """What was said, and what was thought."""
    if "choices" in response:
        message = response["choices"][0]["message"]
        said, thought = _blocks(message.get("content"))
        return said, message.get("reasoning_content") or message.get("reasoning") or thought
    messages = [item for item in response.get("output", [response]) if item.get("type", "message") == "message"]
    return _blocks([block for message in messages for block in message["content"]])


def _blocks(content: str | list[Any] | None) -> tuple[str, str]:
    """Mistral's thoughts are blocks within a block."""
    if not isinstance(content, list):
        return content or "", ""
    said = "".join(block.get("text") or "" for block in content)
    return said, "".join(_blocks(block.get("thinking"))[0] for block in content)
