"""Each adapter against a real llama.cpp server, named by LLAMA_SERVER and LLAMA_MODEL. `make test-llama` runs this."""

import json
import os
import socket
import subprocess
import urllib.request
from pathlib import Path

import pytest

from harness import until
from harness.agent import Agent

KEY = "a-local-key"


@pytest.fixture(scope="module")
def url():
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    flags = ["--model", os.environ["LLAMA_MODEL"], "--chat-template-file", Path(__file__).with_name("template.jinja")]
    flags += f"--host 127.0.0.1 --port {port} --api-key {KEY} --ctx-size 12288 --parallel 1 --temp 0 --offline".split()
    flags += ["--threads", "2"]
    server = subprocess.Popen([os.environ["LLAMA_SERVER"], *flags], stderr=subprocess.DEVNULL)

    def is_ready():
        assert server.poll() is None, "llama-server stopped"
        try:
            return urllib.request.build_opener(urllib.request.ProxyHandler({})).open(f"http://127.0.0.1:{port}/health")
        except OSError:
            return False

    try:
        until(is_ready, "llama-server")
        yield f"http://127.0.0.1:{port}"
    finally:
        server.kill()


@pytest.mark.parametrize(("provider", "path"), [("openai", ""), ("openai", "/v1/responses"), ("anthropic", "")])
def test_tool_calls_go_out_and_their_results_are_taken_back(url, tmp_path, provider, path):
    prefix = provider.upper()
    agent = Agent(tmp_path, {"PROVIDER": provider, f"{prefix}_BASE_URL": url + path, f"{prefix}_API_KEY": "wrong"})
    assert f"refused {prefix}_API_KEY" in agent.run(code=1)

    agent.environment[f"{prefix}_API_KEY"] = KEY
    limits = ("--time-limit-s=50", "--max-tokens=18000", "--context-tokens=12288", "--max-output=96")
    print(agent.run("--clock=lockstep", "--images=no", *limits))
    first, second, *later = agent.steps()
    # So small a model asks for nonsense, and a refusal is a result too.
    call = first["calls"][0]
    assert isinstance(json.loads(call["arguments"]), dict) and call["result"] and first["tokens"]["output"] > 0
    assert not second["opens_context"] and later and second["tokens"]["cache_read"] > 0
