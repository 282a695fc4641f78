"""OpenAI's Responses API, for a client that has it store nothing."""

import json

from .anthropic import event

PATH = "/v1/responses"
OVERFLOW = "Your input exceeds the context window of this model."
OF_THE_MODEL = ("reasoning", "message", "function_call")


def refusal(body, habits):
    if "no_summaries" in habits and wants_thoughts(body):
        return "Your organization must be verified to generate reasoning summaries."
    return "Unknown parameter: 'seed'." if "seed" in body else None


def wants_thoughts(body):
    return "summary" in body.get("reasoning", {})


def conversation(body):
    items = body["input"]
    return items, max((index + 1 for index, item in enumerate(items) if item.get("type") in OF_THE_MODEL), default=0)


def check(body):
    assert body["store"] is False and "reasoning.encrypted_content" in body["include"], "reasoning would be lost"
    assert body["max_output_tokens"] >= 16 and "messages" not in body
    assert all(tool["strict"] is False for tool in body["tools"]), "strict unless told otherwise"
    ids = {
        kind: [item["call_id"] for item in body["input"] if item.get("type") == kind]
        for kind in ("function_call", "function_call_output")
    }
    assert ids["function_call"] == ids["function_call_output"], "unpaired tool call"


def texts(items):
    for item in items:
        yield from [item["output"]] if "output" in item else (part.get("text", "[picture]") for part in item["content"])


def stream(text, calls, tokens_in, tokens_out, habits):
    """The items as they must come back, the events up to the last, and the closing one."""
    items = [{"type": "reasoning", "id": f"rs_{tokens_in}", "summary": [], "encrypted_content": f"sealed-{tokens_in}"}]
    if text:
        content = [{"type": "output_text", "text": text, "annotations": []}]
        items.append({"type": "message", "id": "msg_1", "role": "assistant", "status": "completed", "content": content})
    for call_id, tool, arguments in calls:
        items.append(
            {"type": "function_call", "id": f"fc_{call_id}", "call_id": call_id, "name": tool, "arguments": arguments}
        )
    events = [event("response.created", response={"error": None}), event("response.output_text.delta", delta=text)]
    if "silent_thoughts" not in habits:
        events.insert(1, event("response.reasoning_summary_text.delta", delta="Let me see…"))
    for index, item in enumerate(items):
        events.append(event("response.output_item.added", output_index=index, item={"type": item["type"]}))
        events.append(event("response.output_item.done", output_index=index, item=item))
    usage = {"input_tokens": tokens_in, "input_tokens_details": {"cached_tokens": 100}, "output_tokens": tokens_out}
    closing = [event("response.completed", response={"error": None, "usage": usage})]
    return [item | mended(item) for item in items], events, closing


def mended(item):
    """Arguments that are no JSON cannot be sent back."""
    try:
        json.loads(item.get("arguments", "{}"))
    except ValueError:
        return {"arguments": "{}"}
    return {}
