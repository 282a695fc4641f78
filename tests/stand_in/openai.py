"""The Chat Completions API, with Groq's way of reporting usage."""

import json

from .anthropic import as_object

PATH = "/v1/chat/completions"
OVERFLOW = "This model's maximum context length is exceeded (context_length_exceeded)"
MODELS = {"data": [{"id": "stand-in"}]}


def check(body):
    assert "max_tokens" not in body and body["max_completion_tokens"] > 0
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


def stream(text, calls, tokens_in, tokens_out, provider):
    """The message as it must come back, the events up to its last call, and the closing ones."""

    def chunk(choices, **more):
        return f"data: {json.dumps({'choices': choices, **more}, ensure_ascii=False)}\r\n\r\n"

    def delta(**fields):
        return chunk([{"index": 0, "delta": fields, "finish_reason": None}])

    events = [
        ": keep-alive\n\n",
        delta(role="assistant", content=None),
        delta(content=text[:9]),
        delta(content=text[9:]),
    ]
    message = {"role": "assistant", "content": text}
    for index, (call_id, tool, arguments) in enumerate(calls):
        call = {"id": call_id, "type": "function", "function": {"name": tool, "arguments": arguments[:5]}}
        events.append(delta(tool_calls=[{"index": index, **call}]))
        events.append(delta(tool_calls=[{"index": index, "function": {"arguments": arguments[5:]}}]))
        tidy = json.dumps(as_object(arguments), separators=(",", ":"), sort_keys=True, ensure_ascii=False)
        message.setdefault("tool_calls", []).append(call | {"function": {"name": tool, "arguments": tidy}})
    usage = {"prompt_tokens": tokens_in, "completion_tokens": tokens_out}
    end = [{"index": 0, "delta": {}, "finish_reason": "tool_calls" if calls else "stop"}]
    closing = [chunk(end, x_groq={"usage": usage})] if provider == "groq" else [chunk(end), chunk([], usage=usage)]
    return message, events, [*closing, "data: [DONE]\n\n"]
