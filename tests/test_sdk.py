"""The official TypeScript SDK as the client."""

import json
import re
import subprocess

import pytest

from harness import OPENING, ROOT, program
from harness.manager import private_environment


@pytest.mark.parametrize("transport", ["stdio", "http"])
def test_the_sdk_wins_a_game(launch, tmp_path, transport):
    if transport == "http":
        server = [f"http://{launch(transports=['http']).addresses['http']}/mcp"]
    else:
        server = [program("game-manager"), "--stdio", "--write-dir", tmp_path]
    command = ["node", ROOT / "tests/sdk/play.js", json.dumps(OPENING), *server]
    played = json.loads(subprocess.check_output(command, env=private_environment(tmp_path), timeout=300))
    assert played["outcome"] == "win" and all(receipt["ok"] for receipt in played["receipts"])
    assert all(re.fullmatch("[a-z_]{1,32}", name) for name in played["tools"])
