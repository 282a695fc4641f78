"""`doctor --game`, which holds the checks that each order has its effect. `make test-zero-k` runs it on a real game."""

import json
import re
import subprocess

from harness import ROOT, program
from harness.manager import private_environment

PRACTICE = ROOT / "game-manager/practice"
# The practice game has no unit for these.
BEYOND_PRACTICE = {"wind", "use", "cloaking field", "disarm", "slow", "grid", "plates", "jump", "resurrect"}
BEYOND_PRACTICE |= {"manual_fire, air"}


def check_game(home, *flags):
    command = [program("game-manager"), "doctor", "--game", *flags]
    done = subprocess.run(command, env=private_environment(home), capture_output=True, text=True)
    file = re.search(r"attach (.+\.json)", done.stdout)
    assert file, done.stdout + done.stderr
    with open(file[1]) as report:
        return done.returncode, done.stdout, report.read()


def verdicts(report, verdict):
    return {it["check"]: it.get("why") for it in json.loads(report)["checks"] if it["verdict"] == verdict}


def test_all_that_the_practice_game_has_works(tmp_path):
    code, said, report = check_game(tmp_path)
    assert (code, verdicts(report, "fails")) == (0, {}), said
    assert verdicts(report, "not_tried").keys() == BEYOND_PRACTICE
    assert {"spots", "factories", "terraform", "upgrade", "checkpoint", "ending"} < verdicts(report, "works").keys()
    assert re.search(r"ok +(\d+)/\1 +checkpoint", said) and "the game has no jumpraid" in said
    assert "cloakraid" in [unit["name"] for unit in json.loads(report)["units"]]
    assert [path.name for path in (tmp_path / ".spring-loom").glob("[.m]*")] == []


def test_a_renumbered_command_and_a_renamed_param_are_named(install, tmp_path):
    changes = {}
    for path in PRACTICE.glob("LuaRules/**/*.lua"):
        changes[str(path.relative_to(PRACTICE))] = path.read_text().replace("37382", "37399").replace("noammo", "empty")
    code, said, report = check_game(tmp_path, "changed", "--spring-home", install("Changed", changes))
    failures = verdicts(report, "fails")
    # Only the practice game itself is let off two params of the economy.
    assert (code, failures.keys()) == (1, {"cloak", "rearm", "economy"}), said
    assert "no command 37382 for cloakheavyraid" in failures["cloak"] and "as 37399" in failures["cloak"]
    assert "unit rules param noammo" in failures["rearm"] and "extraMetalPull" in failures["economy"]


def test_a_game_that_does_not_load_is_reported_without_a_path(install, tmp_path):
    home = install("Broken", {"LuaRules/main.lua": "error('no rules today')"})
    code, said, report = check_game(tmp_path, "Broken", "--spring-home", home)
    assert code == 1 and "no rules today" in verdicts(report, "fails")["load"] and not verdicts(report, "works")
    assert str(tmp_path) in said and "[path]" in report and tmp_path.name not in report
