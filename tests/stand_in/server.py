import json
import re
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from . import anthropic, openai, responses

KEY = "sk-stand-in-0123456789"


@dataclass
class Answer:
    text: str = ""
    calls: list = field(default_factory=list)
    """Pairs of a tool and its arguments; a string is sent as it is."""


@dataclass
class Cut(Answer):
    """The stream ends after the calls, without its closing events."""


@dataclass
class Refusal:
    status: int
    message: str = "injected"
    headers: dict = field(default_factory=dict)


@dataclass
class Request:
    number: int
    time: float
    body: dict
    text: str
    """What is new to the model: results of its calls, then the prompt."""
    tokens: int
    is_fresh: bool


class StandIn(ThreadingHTTPServer):
    """`respond` takes a Request and returns an Answer or a Refusal. `habits` come on top of the provider's own."""

    def __init__(self, provider, respond, context=200_000, habits=()):
        super().__init__(("127.0.0.1", 0), Handler)
        self.api = anthropic if provider in ("anthropic", "haiku") else openai
        self.provider, self.respond, self.context = provider, respond, context
        self.requests, self.violations, self.billed = [], [], 0
        self.habits = openai.HABITS.get(provider, set()) | set(habits)
        self.conversations, self.trials, self.refusals = set(), [], []
        prefix = "ANTHROPIC" if self.api is anthropic else provider.upper()
        url = f"http://127.0.0.1:{self.server_port}"
        self.environment = {"PROVIDER": provider, "REVIEW": "no", f"{prefix}_API_KEY": KEY, f"{prefix}_BASE_URL": url}
        if "keyless" in self.habits:
            del self.environment[f"{prefix}_API_KEY"]
        threading.Thread(target=self.serve_forever, args=(0.05,), daemon=True).start()

    def check(self, api, body, history):
        names = [tool.get("name") or tool["function"]["name"] for tool in body["tools"]]
        assert all(re.fullmatch("[a-zA-Z0-9_-]{1,64}", name) for name in names), f"illegal tool name in {names}"
        assert KEY not in json.dumps(body), "the key is in the prompt"
        assert not history or self.fingerprint(body, history) in self.conversations, "bound to a different conversation"
        api.check(body)

    def fingerprint(self, body, messages):
        return json.dumps(
            [body["model"], body.get("system"), body.get("instructions"), body["tools"], messages], sort_keys=True
        )

    @staticmethod
    def wrong_setting(body):
        if body["model"] == "stand-inn":
            return "The model does not exist"
        return "Invalid value: 'extreme'" if '"extreme"' in json.dumps(body | {"tools": None}) else None

    def exchange(self, api, body):
        """Returns a Refusal, or the events of a stream."""
        messages, answered = api.conversation(body)
        if why := api.refusal(body, self.habits) or self.wrong_setting(body):
            self.refusals.append(why)
            return Refusal(200 if "errors_as_200" in self.habits else 400, why)
        try:
            self.check(api, body, messages[:answered])
        except (AssertionError, KeyError) as violation:
            self.violations.append(repr(violation))
            return Refusal(400, repr(violation))
        if '"name": "trial"' in json.dumps(body["tools"]):
            self.trials.append(body)
            _, events, closing = api.stream("OK", [], 200, 1, self.habits)
            return events + closing
        without_pictures = re.sub(r"[A-Za-z0-9+/=]{2000,}", "x" * 3000, json.dumps(body))
        text = "\n".join(api.texts(messages[answered:]))
        request = Request(len(self.requests), time.monotonic(), body, text, len(without_pictures) // 3, not answered)
        self.requests.append(request)
        if request.tokens > self.context:
            return Refusal(400, api.OVERFLOW)
        answer = self.respond(request)
        if isinstance(answer, Refusal):
            return answer
        calls = [
            (f"call_{request.number}_{index}", tool, arguments if isinstance(arguments, str) else json.dumps(arguments))
            for index, (tool, arguments) in enumerate(answer.calls)
        ]
        output = len(answer.text + "".join(call[2] for call in calls)) // 3 + 1
        self.billed += request.tokens + output
        habits = self.habits if api is openai or api.wants_thoughts(body) else self.habits | {"silent_thoughts"}
        said, events, closing = api.stream(answer.text, calls, request.tokens, output, habits)
        if isinstance(answer, Cut):
            return events
        self.conversations.add(self.fingerprint(body, messages + said))
        return events + closing


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def reply(self, status, kind, headers=None):
        self.send_response(status)
        for name, value in {"content-type": kind, **(headers or {})}.items():
            self.send_header(name, value)
        self.end_headers()

    def refuse(self, refusal):
        self.reply(refusal.status, "application/json", refusal.headers)
        self.wfile.write(json.dumps({"type": "error", "error": {"message": refusal.message}}).encode())

    def has_key(self):
        if "keyless" in self.server.habits:
            return True
        offered = self.headers["x-api-key"] or self.headers.get("authorization", "").removeprefix("Bearer ")
        if offered != KEY:
            self.refuse(Refusal(401, f"Incorrect API key provided: {offered}"))
        return offered == KEY

    def do_GET(self):
        if self.has_key():
            self.reply(200, "application/json")
            loaded = {"models": [{"name": "stand-in:latest", "context_length": self.server.context}]}
            self.wfile.write(json.dumps(loaded if self.path == "/api/ps" else self.server.api.MODELS).encode())

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["content-length"])))
        if not self.has_key():
            return
        api = responses if "responses_only" in self.server.habits and self.path == responses.PATH else self.server.api
        outcome = self.server.exchange(api, body) if self.path == api.PATH else Refusal(404)
        try:
            if isinstance(outcome, Refusal):
                return self.refuse(outcome)
            self.reply(200, "text/event-stream")
            stream = "".join(outcome).encode()
            # Pieces of this size split lines and characters alike.
            for start in range(0, len(stream), 97):
                self.wfile.write(stream[start : start + 97])
        except ConnectionError:
            pass
