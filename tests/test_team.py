"""Several roles in one seat, each a stand-in model."""

import json
import re
import signal
import threading
from collections import Counter

from harness import OPENING, until
from harness.agent import Agent
from harness.browser import Dashboard
from stand_in import Answer
from stand_in.answers import order, sleep

FRONTS = """
[[roles]]
name = "Quartermaster"
units = ["builder", "building"]
pace_s = 20
prompt = "Build."

[[roles]]
name = "north"
units = {squad = "main"}
pace_s = 10
model = "claude-haiku-5-5"
prompt = "Hold the north."
"""


def role_of(request):
    return re.search(r"You are the (\S+) in a team", json.dumps(request.body["system"]))[1]


def post(text):
    return {"type": "post", "text": text}


def test_three_roles_win_at_their_own_paces(serve, tmp_path):
    asked, tactician_went_on = Counter(), threading.Event()

    def respond(request):
        role, commands = role_of(request), []
        asked[role] += 1
        if role == "strategist" and asked[role] == 1:
            # It thinks for as long as the tactician takes to decide five times.
            assert tactician_went_on.wait(120)
            commands = [post("Mass raiders, then sweep."), {"type": "stop", "units": "all"}]
        if role == "economist" and asked[role] == 1:
            commands = [OPENING[0], OPENING[2]]
        if role == "tactician" and asked[role] == 1:
            commands = [{"type": "move", "units": "commander", "at": "centre"}]
        if role == "tactician" and asked[role] == 5:
            tactician_went_on.set()
            Dashboard(tmp_path / ".spring-loom").post("directive", content="Leave nothing standing.")
        army = re.search(r"Squad main \(gather\): (\d+) cloakraid", request.text)
        if role == "tactician" and army and int(army[1]) >= 24 and "then sweep" in request.text:
            commands = [{"type": "squad", "name": "main", "task": "sweep"}]
        return Answer(
            f"The {role} here.", [order(*commands)] * bool(commands) + [("wake_set_conditions", {"events": []})]
        )

    server, agent = serve(respond)
    output = agent.run("play", "--team", "--speed", 15)
    assert "Result: win" in output and "economist: The economist here." in output and "and your token" not in output
    assert asked["tactician"] > 1.5 * asked["economist"] > 1.5 * asked["strategist"], asked

    orders = [entry for entry in agent.record() if entry["kind"] == "order"]
    refused = {entry["participant"]: entry["receipt"]["error"] for entry in orders if not entry["receipt"]["ok"]}
    assert "not among those you command" in refused["tactician"] and "not give orders" in refused["strategist"]
    for role in asked:
        last = [request.text for request in server.requests if role_of(request) == role][-1]
        assert re.search(r'DIRECTIVE.*Leave nothing standing.\nPlan board, strategist at .*"Mass raiders', last)
    runs = [json.loads(line) for line in agent.run("log", "--list", "--json").splitlines()]
    assert [run["settings"]["role"] for run in runs] == [None, "strategist", "economist", "tactician"]
    assert {run["result"]["outcome"] for run in runs} == {"win"}


def test_a_team_from_a_file_has_its_own_models_and_is_resumed_in_lockstep(serve, tmp_path):
    def respond(request):
        commands = []
        if role_of(request) == "quartermaster" and "free factory" in request.text:
            commands = [OPENING[0], OPENING[2]]
        if role_of(request) == "north" and "Squad main (gather)" in request.text:
            commands = [OPENING[1]]
        return Answer("", [order(*commands)] * bool(commands) + [sleep(15)])

    (tmp_path / "fronts.toml").write_text(FRONTS)
    server, agent = serve(respond)
    process = agent.start("--team", "fronts.toml", "--clock", "lockstep")
    until(lambda: len(server.requests) > 8, "some decisions")
    process.send_signal(signal.SIGINT)
    assert "--resume" in agent.finish(process, 130)
    before = len(server.requests)
    assert "Result: win" in agent.run("--resume")
    assert not server.requests[before].is_fresh
    models = {(role_of(request), request.body["model"]) for request in server.requests}
    assert models == {("quartermaster", "claude-sonnet-5-6"), ("north", "claude-haiku-5-5")}


def test_a_team_plays_in_the_arena(serve, tmp_path):
    plan = 'games = 1\nscenarios = ["fight"]\n[[players]]\nname = "trio"\nprovider = "haiku"\nteam = "default"\n'
    (tmp_path / "plan.toml").write_text(plan + 'scripts = ["kite@native"]\n')
    server, agent = serve(lambda _: Answer("", [sleep(20)]))
    assert "1 of 1 games have a result" in agent.run("arena", "plan.toml", "--out", "study")
    assert {role_of(request) for request in server.requests} == {"strategist", "economist", "tactician"}


def test_a_team_needs_a_model(tmp_path):
    assert "role strategist needs a model" in Agent(tmp_path).run("--team", code=1)
