"""The Messages API."""

import json

PATH = "/v1/messages"
OVERFLOW = "prompt is too long: 2 tokens > 1 maximum"
HAS = {"supported": True}
MODELS = {
    "max_tokens": 64000,
    "capabilities": {"effort": HAS, "image_input": HAS, "thinking": HAS | {"types": {"adaptive": HAS}}},
}


def refusal(body, habits):
    if "no_summaries" in habits and "display" in body.get("thinking", {}):
        return "thinking.adaptive.display: Extra inputs are not permitted"
    return next((f"`{name}` is deprecated for this model." for name in ("temperature", "top_p") if name in body), None)


def wants_thoughts(body):
    return body.get("thinking", {}).get("display") == "summarized"


def conversation(body):
    """The messages, and how many of them the model's last answer ends."""
    messages = body["messages"]
    return messages, max((index + 1 for index, m in enumerate(messages) if m["role"] == "assistant"), default=0)


def check(body):
    assert not {"top_k", "tool_choice"} & body.keys(), "a parameter that new models refuse"
    assert all(tool["input_schema"]["type"] == "object" for tool in body["tools"])
    assert json.dumps(body).count('"cache_control"') <= 4 and body["max_tokens"] > 0
    assert body["messages"][-1]["role"] == "user", "prefill"
    asked = []
    for index, message in enumerate(body["messages"]):
        blocks = message["content"]
        assert blocks and message["role"] == ["user", "assistant"][index % 2], "roles must alternate"
        assert all(block["text"].strip() for block in blocks if block["type"] == "text"), "empty text"
        results = [block["tool_use_id"] for block in blocks if block["type"] == "tool_result"]
        assert results == asked == [block.get("tool_use_id") for block in blocks[: len(asked)]], "unpaired tool result"
        asked = [block["id"] for block in blocks if block["type"] == "tool_use"]


def texts(messages):
    for block in (block for message in messages for block in message["content"]):
        yield from texts([block]) if block["type"] == "tool_result" else [block.get("text", "[picture]")]


def as_object(arguments):
    try:
        return json.loads(arguments)
    except ValueError:
        return {}


def event(kind, **fields):
    return f"event: {kind}\ndata: {json.dumps({'type': kind, **fields}, ensure_ascii=False)}\n\n"


def stream(text, calls, tokens_in, tokens_out, habits):
    """The message as it must come back, the events up to its last block, and the closing ones."""

    def halves(kind, key, whole):
        return [{"type": kind, key: piece} for piece in (whole[: len(whole) // 2], whole[len(whole) // 2 :])]

    words = "" if "silent_thoughts" in habits else "Let me see…"
    thought = {"type": "thinking", "thinking": words, "signature": f"signed-{tokens_in}"}
    deltas = halves("thinking_delta", "thinking", thought["thinking"])
    deltas.append({"type": "signature_delta", "signature": thought["signature"]})
    redacted = {"type": "redacted_thinking", "data": "opaque"}
    blocks = [(thought, {"thinking": "", "signature": ""}, deltas), (redacted, {}, [])]
    if text:
        blocks.append(({"type": "text", "text": text}, {"text": ""}, halves("text_delta", "text", text)))
    for call_id, tool, arguments in calls:
        block = {"type": "tool_use", "id": call_id, "name": tool, "input": as_object(arguments)}
        blocks.append((block, {"input": {}}, halves("input_json_delta", "partial_json", arguments)))
    usage = {"input_tokens": 10, "cache_read_input_tokens": tokens_in - 110, "cache_creation_input_tokens": 100}
    events = [event("message_start", message={"usage": usage | {"output_tokens": 1}}), event("ping")]
    for index, (block, emptied, deltas) in enumerate(blocks):
        events.append(event("content_block_start", index=index, content_block=block | emptied))
        events += [event("content_block_delta", index=index, delta=delta) for delta in deltas]
        events.append(event("content_block_stop", index=index))
    stop = {"stop_reason": "tool_use" if calls else "end_turn"}
    closing = [event("message_delta", delta=stop, usage={"output_tokens": tokens_out}), event("message_stop")]
    return [{"role": "assistant", "content": [block for block, _, _ in blocks]}], events, closing
