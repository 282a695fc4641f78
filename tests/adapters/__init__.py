"""Plays a test variant through each adapter, with a stand-in model, in whichever environment it is given."""

import json
import subprocess
from contextlib import contextmanager
from pathlib import Path

from harness.manager import TARGET
from stand_in import KEY, Refusal, StandIn

# Nothing is to be sent to these libraries' makers.
QUIET = {"HF_HUB_OFFLINE": "1", "HF_HUB_DISABLE_TELEMETRY": "1", "GRADIO_ANALYTICS_ENABLED": "False"}
QUIET |= {"FASTMCP_CHECK_FOR_UPDATES": "off", "PRIME_RUNS_MODE": "disabled", "DO_NOT_TRACK": "1"}
SAID = 'I note it. [{"type": "post", "text": "from the stand-in"}]'
PATIENCE = 300


def python_with(library):
    python = TARGET / library / "bin/python"
    assert python.exists(), f"`make lint` installs {library}"
    return python


class ChatModel(StandIn):
    """A model without tools, which always says the same."""

    def __init__(self, answer=SAID):
        super().__init__("openai", None)
        self.answer, self.url = answer, f"http://127.0.0.1:{self.server_port}/v1"

    def exchange(self, api, body):
        self.requests.append(body["messages"])
        if isinstance(self.answer, Refusal):
            return self.answer
        choice = {"index": 0, "message": {"role": "assistant", "content": self.answer}, "finish_reason": "stop"}
        usage = {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 110}
        about = {"id": f"answer-{len(self.requests)}", "object": "chat.completion", "created": 1, "model": "stand-in"}
        return [json.dumps(about | {"choices": [choice], "usage": usage})]

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class Python:
    def __init__(self, program, home, environment):
        self.program, self.home = program, home
        self.options = {"cwd": home, "env": {"HOME": str(home), "MODEL_KEY": KEY} | QUIET | environment, "text": True}

    def run(self, *arguments):
        done = subprocess.run([self.program, *arguments], capture_output=True, timeout=PATIENCE, **self.options)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    @contextmanager
    def serving_openenv(self, *flags):
        command = [self.program, "-m", "zero_k.openenv_server", "--port=0", *flags]
        with subprocess.Popen(command, stdout=subprocess.PIPE, **self.options) as server:
            try:
                url = server.stdout.readline().strip()
                assert url.startswith("http://127.0.0.1:")
                yield url
            finally:
                server.terminate()

    def play_openenv(self, url, model):
        return json.loads(self.run(Path(__file__).with_name("openenv_client.py"), url, model.url))

    def evaluate_verifiers(self, model, *flags):
        """The episodes of `vf-eval` on the first test variant of `posts`."""
        client = ["--client.base-url", model.url, "--client.api-key-var", "MODEL_KEY", "--model", "stand-in"]
        tasks = ["--env.taskset.split", "test", "--env.taskset.variants", "1", "--env.taskset.groups", '["posts"]']
        output = ["--no-push", "--no-rich", "--clean", "--run.name", "run"]
        main = "from verifiers.v1.cli.eval.main import main; main()"
        self.run("-c", main, "zero-k-verifiers", *client, *tasks, *output, *flags)
        return [json.loads(line) for line in (self.home / "outputs/run/traces.jsonl").read_text().splitlines()]
