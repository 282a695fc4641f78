"""A game that is said to be saved is saved, and one that could not be is still running."""

import json
import signal
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import expect

from harness import OPENING, Game, Manager, ToolError, program, until
from harness.agent import Agent
from harness.browser import Dashboard, confirm, has_gone, press, says
from harness.manager import run, with_own_disk


@pytest.fixture
def boxed(tmp_path):
    """A manager on a disk of its own, which we see as `disk`. The engine will not start with less than 1 GiB free."""
    with Manager(tmp_path / "disk/w", "--dashboard=0", binary=with_own_disk(tmp_path, "size=1100m")) as manager:
        manager.game = Game.start(manager.stdio.initialize())
        manager.disk = Path(f"/proc/{manager.process.pid}/root{tmp_path}/disk")
        manager.game.order(*OPENING)
        manager.game.wait(20)
        yield manager


def fill(disk, leaving=0):
    assert b"No space" in subprocess.run(["cp", "/dev/zero", disk / "filler"], capture_output=True).stderr
    with open(disk / "filler", "r+b") as filler:
        filler.truncate((disk / "filler").stat().st_size - leaving)


def listed(write_dir):
    return json.loads(run("games", write_dir, "--json"))


def test_a_stop_whose_save_fails_leaves_the_game_running_and_says_why(boxed, open_page):
    game, page = boxed.game, open_page(Dashboard(boxed.disk / "w").link)
    fill(boxed.disk, leaving=100_000)
    with pytest.raises(ToolError, match="the game goes on, since it could not be saved: cannot write"):
        game.call("game_stop", save=True)
    game.order({"type": "stop", "units": "commander"})
    assert game.wait(1)["status"] == "running"
    confirm(page, "Stop")
    expect(page.locator("dialog")).to_contain_text("could not be saved")
    press(page, "Stop without saving")
    says(page, "Over · Void")


def test_a_game_that_can_never_be_saved_is_not_stopped_as_if_it_were(start):
    game = start(setup={"rules": {"rewind": False}})
    with pytest.raises(ToolError, match="could not be saved: this game's rules allow no checkpoints"):
        game.call("game_stop", save=True)
    assert game.wait(1)["status"] == "running"


def test_a_disk_that_was_full_for_a_while_costs_nothing(boxed):
    game = boxed.game
    fill(boxed.disk)
    game.wait(30)
    with pytest.raises(ToolError, match="No space left on device"):
        game.call("game_checkpoint")
    (boxed.disk / "filler").unlink()
    result = game.call("game_stop", save=True)["result"]
    assert result["saved"] and "faults" not in result
    record = [json.loads(line) for line in (boxed.disk / "w/matches/g1/record.jsonl").read_text().splitlines()]
    frames = [entry["frame"] for entry in record if entry["kind"] == "state"]
    assert frames[-1] > 1500 and max(b - a for a, b in zip(frames, frames[1:], strict=False)) <= 60
    assert game.rewind().seen["frame"] >= frames[-1]


def test_a_result_is_written_once_the_disk_has_room(boxed):
    fill(boxed.disk)
    assert [fault["kind"] for fault in boxed.game.finish()["faults"]] == ["replay_lost", "record_cut"]
    (boxed.disk / "filler").unlink()
    until(lambda: listed(boxed.disk / "w")[0]["result"], "the result in the record")
    result = boxed.game.observe()["result"]
    assert result == listed(boxed.disk / "w")[0]["result"] and result["outcome"] == "win" and len(result["faults"]) == 1


@pytest.mark.parametrize("end", [Manager.close, lambda manager: manager.process.send_signal(signal.SIGHUP)])
def test_a_manager_that_must_exit_saves_its_game_and_a_bare_rewind_takes_it_up(launch, end):
    first = launch()
    game = Game.start(first.stdio.initialize())
    game.order(*OPENING)
    frame = game.wait(20)["frame"]
    end(first)
    first.process.wait()
    client = launch().stdio.initialize()
    game = Game(client, client.json("game_rewind"))
    assert game.seen["frame"] >= frame and game.units("factory")
    assert [taken["automatic"] for taken in game.call("game_checkpoint", list=True)["checkpoints"]] == [True]
    game.order({"type": "resign"})
    assert game.finish() == {"outcome": "loss", "reason": "you resigned"}


def test_another_manager_takes_up_a_game_that_was_stopped_and_the_first_follows(launch):
    first = launch("--dashboard=0")
    game, link = Game.start(first.stdio.initialize()), Dashboard(first.write_dir).link
    game.call("game_stop", save=True)
    second = launch("--dashboard=0")
    client = second.stdio.initialize()
    assert client.json("game_list")["resumable"] == ["g1"] and Dashboard(first.write_dir).link != link
    taken = Game(client, client.json("game_rewind", game="g1"))
    taken.order(*OPENING)
    taken.wait(20)
    assert game.client.json("game_list")["resumable"] == []
    with pytest.raises(ToolError, match="another running manager"):
        game.rewind()
    second.close()
    until(lambda: Dashboard(first.write_dir).link == link, "the first manager's link")
    assert game.rewind().units("factory")


def test_a_spare_engine_is_no_game(launch):
    manager = launch("--keep-warm")
    client = manager.stdio.initialize()
    for count in (1, 2):
        Game.start(client).call("game_stop")
        assert len(manager.engines()) == 1 and len(listed(manager.write_dir)) == count


def test_only_the_last_dashboard_lingers(tmp_path):
    agent, boards = Agent(tmp_path), []
    for _ in range(2):
        (tmp_path / ".spring-loom/dashboard-link").unlink(missing_ok=True)
        playing = agent.start("--provider=idle", "--time-limit-s=1", "--wait-for-start")
        boards.append(board := Dashboard(tmp_path / ".spring-loom"))
        with board.socket():
            until(lambda board=board: board.state()["agents"], "the agent")
            board.post("agent/start")
            assert "stays open" in agent.finish(playing)
    until(lambda: has_gone(boards[0]), "the first to leave")
    assert not has_gone(boards[1])
    [marker] = tmp_path.glob(".spring-loom/dashboard-lingers-*")
    marker.unlink()


def test_the_games_on_a_read_only_disk_can_be_opened(manager, game, open_page):
    game.order({"type": "resign"})
    game.finish()
    manager.close()
    folder = manager.write_dir
    script = f"mount --bind -o ro {folder} {folder} && exec {program('game-manager')} open {folder}"
    command = ["unshare", "--user", "--map-root-user", "--mount", "sh", "-c", script]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            link = next(line.split()[1] for line in process.stderr if line.startswith("Dashboard: "))
            says(open_page(f"{link}#game=g1"), "Over · Loss")
        finally:
            process.terminate()
