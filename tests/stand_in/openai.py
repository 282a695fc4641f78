"""The Chat Completions API, with the habits that public bug reports tell of each server."""

import json

from . import anthropic
from .anthropic import as_object

PATH = "/v1/chat/completions"
OVERFLOW = "This model's maximum context length is exceeded (context_length_exceeded)"
MODELS = {"data": [{"id": "stand-in"}, {"id": "text-embedding-1"}]}
ORIGIN = {"model": "stand-in-2027", "system_fingerprint": "fp_1"}
conversation = anthropic.conversation

HABITS = {
    "groq": {"own_usage", "channel", "no_stream_options"},
    "gemini": {"signatures", "same_index", "whole_calls", "no_done"},
    "deepseek": {"reasoning_content", "max_tokens"},
    "mistral": {"strict_roles", "max_tokens", "no_stream_options", "content_chunks", "same_index", "whole_calls"},
    "openrouter": {"reasoning_details", "repeated_arguments"},
    "ollama": {"same_index", "object_arguments", "max_tokens", "keyless"},
    "lmstudio": {"encoded_twice", "no_finish_reason", "max_tokens", "keyless"},
}


def refusal(body, habits):
    """The words with which such a server turns this request down, if it does."""
    roles = [message["role"] for message in body["messages"]]
    if "responses_only" in habits:
        return "Function tools with reasoning_effort are not supported here. Please use /v1/responses instead."
    if "max_tokens" in habits and "max_completion_tokens" in body:
        return "Unrecognized request argument supplied: max_completion_tokens"
    if "no_stream_options" in habits and "stream_options" in body:
        return '{"type": "extra_forbidden", "loc": ["body", "stream_options"]}'
    if "strict_roles" in habits and ("tool", "user") in zip(roles, roles[1:], strict=False):
        return "Unexpected role 'user' after role 'tool'"
    if any("channel" in message for message in body["messages"]):
        return "for 'role:assistant' the following must be satisfied: property 'channel' is unsupported"
    return None


def check(body):
    assert ("max_tokens" in body) != ("max_completion_tokens" in body), "one limit on the answer"
    assert body["messages"][-1]["role"] != "assistant", "nothing to answer"
    asked = []
    for message in body["messages"]:
        if message["role"] == "tool":
            assert asked and message["tool_call_id"] == asked.pop(0), "unpaired tool result"
            assert isinstance(message["content"], str), "a tool's result is text"
        else:
            assert not asked, "unpaired tool call"
            asked = [call["id"] for call in message.get("tool_calls", [])]
    assert not asked, "unpaired tool call"


def texts(messages):
    for content in (message["content"] for message in messages if message["role"] != "system"):
        yield from [content] if isinstance(content, str) else (part.get("text", "[picture]") for part in content)


def thoughts(habits):
    """The fields that must come back, and the deltas that they are sent in."""
    if "reasoning_content" in habits:
        return {"reasoning_content": "Let me see."}, [{"reasoning_content": piece} for piece in ("Let me", " see.")]
    if "reasoning_details" in habits:
        kind = {"type": "reasoning.text", "index": 0}
        pieces = [{"text": "Let me"}, {"text": " see."}, {"signature": "signed"}]
        whole = kind | {"text": "Let me see.", "signature": "signed"}
        return {"reasoning_details": [whole]}, [{"reasoning_details": [kind | piece]} for piece in pieces]
    return {}, [{"channel": "analysis"}] * 2 * ("channel" in habits)


def argument_pieces(arguments, habits):
    if "object_arguments" in habits:
        return [as_object(arguments)]
    whole = json.dumps(arguments) if "encoded_twice" in habits else arguments
    pieces = [whole] if "whole_calls" in habits else [whole[:5], whole[5:]]
    return pieces + [whole] * ("repeated_arguments" in habits)


def stream(text, calls, tokens_in, tokens_out, habits):
    """The message as it must come back, the events up to its last call, and the closing ones."""

    def chunk(choices, **more):
        return f"data: {json.dumps({'choices': choices, **ORIGIN, **more}, ensure_ascii=False)}\r\n\r\n"

    def delta(**fields):
        return chunk([{"index": 0, "delta": fields, "finish_reason": None}])

    kept, thinking = thoughts(habits)
    message = {"role": "assistant", "content": text, **kept}
    events = [": keep-alive\n\n", delta(role="assistant", content=None), *(delta(**fields) for fields in thinking)]
    for piece in (text[:9], text[9:]):
        events.append(delta(content=[{"type": "text", "text": piece}] if "content_chunks" in habits else piece))
    for number, (call_id, tool, arguments) in enumerate(calls):
        index, call = 0 if "same_index" in habits else number, {"id": call_id, "type": "function"}
        if "signatures" in habits and number == 0:
            call["extra_content"] = {"google": {"thought_signature": f"signed-{call_id}"}}
        first, *rest = argument_pieces(arguments, habits)
        events.append(delta(tool_calls=[call | {"index": index, "function": {"name": tool, "arguments": first}}]))
        events += [delta(tool_calls=[{"index": index, "function": {"arguments": piece}}]) for piece in rest]
        tidy = json.dumps(as_object(arguments), separators=(",", ":"), sort_keys=True, ensure_ascii=False)
        message.setdefault("tool_calls", []).append(call | {"function": {"name": tool, "arguments": tidy}})
    usage, reason = {"prompt_tokens": tokens_in, "completion_tokens": tokens_out}, "tool_calls" if calls else "stop"
    if "reasoning_content" in habits:
        usage["completion_tokens_details"] = {"reasoning_tokens": 3}
    if "never_streams" in habits:
        return [message], [], [json.dumps({"choices": [{"message": message, "finish_reason": reason}], "usage": usage})]
    end = [{"index": 0, "delta": {}, "finish_reason": None if "no_finish_reason" in habits else reason}]
    closing = [chunk(end, x_groq={"usage": usage})] if "own_usage" in habits else [chunk(end), chunk([], usage=usage)]
    return [message], events, closing + ["data: [DONE]\n\n"] * ("no_done" not in habits)
