"""zk-agent goes on where it was asked to, and nothing decided on a branch that was left reaches the new one."""

import json
import shutil
import threading

from harness import OPENING, Game, until
from harness.agent import Agent
from harness.browser import Dashboard
from harness.engine import ENGINE
from harness.manager import wrapper
from stand_in import Answer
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
