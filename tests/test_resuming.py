"""zk-agent goes on where it was asked to, and nothing decided on a branch that was left reaches the new one."""

import json
import shutil
import sqlite3
import tarfile
import threading

import pytest

from harness import OPENING, ROOT, Game, until
from harness.agent import Agent
from harness.browser import Dashboard
from harness.engine import ENGINE
from harness.manager import wrapper
from stand_in import Answer, Refusal
from stand_in.answers import in_turn, order, sleep

STALE = order({"type": "squad", "name": "stale", "task": "defend", "at": "base"})


def test_an_answer_is_dropped_if_the_game_is_rewound_under_it_however_slowly(serve, tmp_path):
    asked, answer = [threading.Event(), threading.Event()], [threading.Event(), threading.Event()]

    def late(turn):
        asked[turn].set()
        answer[turn].wait(120)
        return Answer("Too late.", [STALE, STALE, sleep(5)])

    usual = in_turn(Answer("Opening.", [order(*OPENING), sleep(30)]))
    server, agent = serve(lambda request: late(request.number - 1) if request.number in (1, 2) else usual(request))
    slow = wrapper(
        tmp_path / "spring-headless",
        f'while [ -e {tmp_path}/hold ]; do touch {tmp_path}/held; sleep 0.05; done; exec {ENGINE} "$@"',
    )
    playing = agent.start("--clock=lockstep", "--autosave-s=20", "--engine", slow)
    board = Dashboard(tmp_path / ".spring-loom")
    assert asked[0].wait(120)
    board.post("rewind", checkpoint="g1-c1")
    answer[0].set()

    assert asked[1].wait(120)
    (tmp_path / "hold").touch()
    rewinding = threading.Thread(target=board.post, args=["rewind"], kwargs={"checkpoint": "g1-c1"})
    rewinding.start()
    until((tmp_path / "held").exists, "the load")
    answer[1].set()
    until(lambda: board.state()["agents"][0]["thinking"] == "", "the answer")
    (tmp_path / "hold").unlink()
    rewinding.join()
    agent.finish(playing)

    assert not any(entry["kind"] == "order" and "stale" in str(entry) for entry in agent.record())
    assert "Too late." not in json.dumps(server.requests[-1].body) and "Opening." in json.dumps(
        server.requests[-1].body
    )
    outline = [(step["kind"], step["parent"]) for step in agent.steps()]
    assert outline == [
        ("decision", None),
        ("rewind", 1),
        ("discarded", 2),
        ("rewind", 1),
        ("discarded", 4),
        ("decision", 5),
    ]


def test_a_result_that_only_the_record_has_is_not_played_again(manager, tmp_path):
    agent = Agent(tmp_path)
    playing = agent.start("--clock=realtime", "--connect", manager.addresses["tcp"])
    assert playing.stdout.readline() and "Game g1" in playing.stdout.readline()
    playing.kill()
    game = Game.join(manager.participant("other"), "g1")
    game.call("game_checkpoint")
    game.order({"type": "resign"})
    assert "ended in a loss" in agent.run("play", "--resume", code=1) and ": loss at " in agent.run("log", "--list")


def test_resume_follows_a_moved_write_dir_passes_a_torn_save_and_keeps_the_directive(tmp_path):
    agent = Agent(tmp_path)
    playing = agent.start("--clock=realtime", "--speed=20", "--autosave-s=20", "--time-limit-s=600")
    home, moved = tmp_path / ".spring-loom", tmp_path / "moved"
    board = Dashboard(home)
    until((home / "matches/g1/checkpoints/c1/checkpoint.json").exists, "a checkpoint")
    board.post("directive", content="Stay home.")
    board.post("agent/stop")
    assert "Saved at" in agent.finish(playing)

    shutil.move(home, moved)
    assert "name that with --write-dir" in agent.run("play", "--resume", code=1)
    stranger = Agent(tmp_path, {"STORE_PATH": "another store"})
    stranger.run("--time-limit-s=1")
    assert "is not the store's last game" in agent.run("play", "--resume", code=1)

    *_, before, newest = sorted((moved / "matches/g1/checkpoints").iterdir(), key=lambda path: int(path.name[1:]))
    (newest / "engine.ssf").write_bytes((newest / "engine.ssf").read_bytes()[:1000])
    (moved / "dashboard-link").unlink()
    playing = agent.start("play", "--resume", "--write-dir", moved)
    board = Dashboard(moved)
    until(lambda: board.state()["games"] and board.game()["status"] == "running", "the game")
    assert board.game()["directive"] == "Stay home."
    until(lambda: "rewind" in [step["kind"] for step in agent.steps()], "the branch")
    board.post("agent/stop")
    said = agent.finish(playing)
    assert f"Passing over checkpoint g1-{newest.name}" in said and f"goes on from checkpoint g1-{before.name}" in said
    assert len(agent.run("log", "--list").splitlines()) == 1


@pytest.fixture
def older_home(tmp_path):
    """That of an earlier release, whose model had made three decisions when its game was stopped."""
    with tarfile.open(ROOT / "tests/formats/1/home.tar.xz") as archive:
        archive.extractall(tmp_path, filter="data")
    return ("play", "--resume", "--write-dir", tmp_path / ".spring-loom")


def test_an_earlier_releases_conversation_goes_on_as_it_was_sent_until_its_context_ends(serve, older_home, tmp_path):
    with sqlite3.connect(tmp_path / "data/store") as store:
        [(system, tools)] = store.execute("SELECT system, tools FROM setups")
        said = [(prompt, json.loads(reply)) for prompt, reply in store.execute("SELECT prompt, reply FROM steps")]
    usual = in_turn(Answer("Going on.", [sleep(5)]))
    server, agent = serve(lambda request: Refusal(400, server.api.OVERFLOW) if request.number == 1 else usual(request))
    # This server did not hold the conversation, so what it would check of it is checked below.
    server.check = lambda api, body, _: api.check(body)
    assert "only its notes" not in agent.run(*older_home)

    first, second, fresh = (request.body for request in server.requests)
    for body in (first, second):
        assert body["system"][0]["text"] == system
        assert [list(map(tool.get, ("name", "description", "input_schema"))) for tool in body["tools"]] == [
            list(map(tool.get, ("name", "description", "schema"))) for tool in json.loads(tools)
        ]
        turns = [message["content"] for message in body["messages"]]
        assert [(ours[-1]["text"], theirs) for ours, theirs in zip(turns[0:6:2], turns[1:6:2], strict=True)] == said
    assert len(fresh["messages"]) == 1 and fresh["system"] != first["system"]
    reports = [entry["report"] for entry in agent.record("g2") if entry["kind"] == "agent"]
    recorded = [report["preamble"]["instructions"] for report in reports if report.get("preamble")]
    assert recorded == [system, fresh["system"][0]["text"]]


@pytest.mark.parametrize("change", ["--prompt=Raid early.", "--provider=haiku"])
def test_a_conversation_that_cannot_go_on_is_said_to_become_notes(serve, older_home, change):
    server, agent = serve(in_turn())
    assert "so only its notes go on" in agent.run(*older_home, change)
    assert server.requests[0].is_fresh and "Voilà: new orders." in server.requests[0].text
