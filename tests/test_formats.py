"""What a release has stored opens whole. The samples in `formats/` are never changed; a new version gets new ones."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from harness import Game, program
from harness.agent import Agent


@pytest.fixture
def samples(tmp_path):
    return shutil.copytree(Path(__file__).with_name("formats") / "1", tmp_path / "samples")


def test_a_match_record(samples, open_page):
    said = subprocess.check_output([program("game-manager"), "replay", samples / "record.jsonl"], text=True)
    assert "Branch from g1-c1" in said and "draw, the time limit was reached" in said and "cut short" not in said
    page = open_page((samples / "replay.html").as_uri())
    page.wait_for_selector("#feed li")
    page.evaluate("scrub.value = scrub.max; scrub.dispatchEvent(new Event('input'))")
    page.get_by_text("Ran script counter").wait_for()


def test_a_checkpoint(samples, game):
    """An engine's save fits only the build that made it, so our side of the sample goes with a new one."""
    game.wait(65)
    game.call("game_checkpoint")
    shutil.copytree(
        samples / "checkpoint", Path(game.seen["record"]).with_name("checkpoints") / "c1", dirs_exist_ok=True
    )
    game = Game(game.client, game.call("game_rewind", checkpoint="sample"))
    game.wait(1)
    assert game.squad("main")["task"] == "defend" and game.seen["plan_board"][0]["text"] == "Hold the base."
    scripts = {script["name"]: script for script in game.call("game_script")["scripts"]}
    assert scripts["kite"]["status"] == "running" and int(scripts["counter"]["note"]) > 300
    assert "Default job for a constructor: expand" in game.text("game_observe", view="orders")


def test_the_agents_store(samples):
    agent = Agent(samples, {"STORE_PATH": "store"})
    assert ": draw at 1:30" in agent.run("log", "--list")
    assert [step["kind"] for step in agent.steps()] == [
        "decision",
        "decision",
        "decision",
        "rewind",
        "decision",
        "review",
    ]
    assert "Saving first." in agent.run("log", "--full")


def test_a_library(samples, launch):
    client = launch("--library", samples / "library").stdio.initialize()
    [lesson] = client.json("game_lessons")["lessons"]
    assert (lesson["text"], lesson["opponent"], len(lesson["support"])) == ("Take three mexes first.", "NullAI", 1)
    shelf = next(shelf for shelf in client.json("game_script")["library"] if shelf["name"] == "counter")
    assert (shelf["versions"], shelf["current"]) == ([1], 1)
    assert "state.ticks" in Game.start(client).text("game_script", action="show", name="counter")


def test_a_study_keeps_its_games(samples):
    assert "1 of 1 games have a result" in Agent(samples).run("arena", "plan.toml", "--out", "study", "--report-only")
    [game] = json.loads((samples / "study/results.json").read_text())["games"]
    assert game["score"] == 62
    [folder] = (samples / "study/games").iterdir()
    (folder / "result.json").unlink()
    Agent(samples).run("arena-game", folder)
    assert json.loads((folder / "result.json").read_text())["id"] == game["id"]
