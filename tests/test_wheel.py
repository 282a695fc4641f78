"""The wheel that `make test` has built, in a virtual environment of its own outside the checkout."""

import json
import re
import subprocess
import sys
import sysconfig

import pytest

from harness import ROOT
from harness.manager import TARGET

pytestmark = pytest.mark.xdist_group("wheel")


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """Runs one of the environment's programs, with no Rust and none of ours on the PATH."""
    home = tmp_path_factory.mktemp("researcher")
    subprocess.run([sys.executable, "-m", "venv", home / "venv"], check=True)

    def run(program, *arguments):
        environment = {"PATH": "/usr/bin:/bin", "HOME": str(home)}
        command = [home / "venv/bin" / program, *arguments]
        done = subprocess.run(command, cwd=home, env=environment, capture_output=True, text=True, timeout=300)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    [wheel] = (TARGET / "debug/wheels").glob("*.whl")
    run("pip", "install", "--no-index", wheel)
    run.home = home
    return run


def test_the_readmes_example_wins_a_game(run):
    [example] = re.findall(r"```python\n(.*?)```", (ROOT / "README.md").read_text(), flags=re.S)
    assert len(example.splitlines()) <= 10 and run("python", "-c", example).splitlines()[-1] == "win"


def test_inspect_scores_scenarios_and_whole_games(run):
    # Inspect itself is lent from the tests' environment, since to install it again would take a minute.
    [packages] = run.home.glob("venv/lib/*/site-packages")
    (packages / "lent.pth").write_text(sysconfig.get_path("purelib"))
    tasks = {"scenarios": ["-T", "names=economy,Hunt"], "games": ["-T", "opponents=NullAI", "-T", "time_limit_s=45"]}
    scores = {}
    for task, options in tasks.items():
        logs = ["--log-dir", task, "--log-format=json", "--display=none"]
        run("python", "-m", "inspect_ai._cli.main", "eval", f"zero_k/{task}", "--model=mockllm/model", *options, *logs)
        log = json.loads(next((run.home / task).glob("*.json")).read_text())
        assert log["status"] == "success", log["error"]
        scores[task] = {sample["id"]: sample["scores"]["points"]["value"] for sample in log["samples"]}
        assert "was refused" in log["samples"][0]["messages"][3]["content"]
    idle = {"economy/0": 20, "economy/1": 20, "Hunt/0": 0, "Hunt/1": 0}
    assert scores == {"scenarios": idle, "games": {"NullAI/0": 50, "NullAI/1": 50}}
