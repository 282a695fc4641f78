"""What a release has stored opens whole. The samples in `formats/` are never changed; a new version gets new ones."""

import json
import shutil
import subprocess
import tarfile
from pathlib import Path

import pytest

from harness import Game, Manager, program
from harness.agent import Agent
from harness.browser import Dashboard, carried_by
from harness.manager import run, wrapper
from stand_in.answers import in_turn

FORMATS = Path(__file__).with_name("formats")


def unpack(archive, folder):
    with tarfile.open(archive) as opened:
        opened.extractall(folder, filter="data")
    [content] = (folder / ".spring-loom/content").iterdir()
    (content / "AI/Skirmish/AgentBridge/1").mkdir(parents=True)
    (content / "AI/Skirmish/AgentBridge/1/libSkirmishAI.so").write_text("in place of the bridge of the time")
    return folder


@pytest.fixture
def samples(tmp_path):
    return shutil.copytree(FORMATS / "1", tmp_path / "samples")


@pytest.fixture
def home(samples):
    """Two games with their checkpoints and saves, the practice game of the time, a library, a store and a study."""
    return unpack(samples / "home.tar.xz", samples / "home")


@pytest.fixture
def second_home(tmp_path):
    """Of version 2: a supervised game and a model's, each saved in mid-game, the model's store and a study."""
    return unpack(FORMATS / "2/home.tar.xz", tmp_path)


def test_a_match_record(samples, open_page):
    said = subprocess.check_output([program("game-manager"), "replay", samples / "record.jsonl"], text=True)
    assert "Branch from g1-c1" in said and "draw, the time limit was reached" in said and "cut short" not in said
    page = open_page((samples / "replay.html").as_uri())
    page.wait_for_selector("#feed li")
    page.evaluate("scrub.value = scrub.max; scrub.dispatchEvent(new Event('input'))")
    page.get_by_text("Ran script counter").wait_for()


def test_a_checkpoint(samples, home):
    """This sample is our side alone, so it is given the engine's save of another. A newer engine has come since."""
    newer = samples / "install/engine/linux64/2026.07.04"
    newer.mkdir(parents=True)
    wrapper(newer / "spring-headless", "exit 1")
    folder = home / ".spring-loom/matches/g1/checkpoints/c1"
    shutil.copy(samples / "checkpoint/state.json.gz", folder)
    with Manager(home / ".spring-loom", "--spring-home", samples / "install") as manager:
        game = Game(manager.stdio, manager.stdio.initialize().json("game_rewind", game="g1"))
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
    assert game["score"] == 62 and "faulty" in game["caveat"]


def test_a_whole_checkpoint_goes_on_with_its_totals_scripts_and_count_of_rewinds(home):
    summary = run("replay", home / ".spring-loom/matches/g1")
    assert "      520      520" in summary and "loss, you resigned" in summary
    with Manager(home / ".spring-loom") as manager:
        client = manager.stdio.initialize()
        assert client.json("game_list")["resumable"] == ["g2", "g1"]
        game = Game(client, client.json("game_rewind", game="g1", checkpoint="after the probe"))
        totals = game.seen["totals"]
        assert (game.seen["rewinds"], totals["killed"], totals["lost"]) == (2, 520, 520) and totals["built"] > 1000
        assert game.wait(30)["totals"]["built"] > totals["built"] and game.squad("main")["units"]
        assert [script["status"] for script in game.call("game_script")["scripts"]] == ["running"] * 2
        assert game.call("game_lessons")["lessons"][0]["text"].startswith("Do not probe")
        game.call("game_checkpoint")
        assert game.rewind().seen["origin"] == "g1-c2"
        engine = home / ".spring-loom/matches/g1/engine-1"
        assert (engine / "games/practice.sdd").is_dir() and "/content/" not in (engine / "infolog.txt").read_text()
        fresh = Game.start(client, game="Practice 1", options={"scenario": "fight"})
        assert len(fresh.wait(1)["units"]) > 10


def test_a_stopped_game_is_resumed_from_the_store(home):
    said = Agent(home).run("play", "--resume", "--provider=scripted", "--write-dir", home / ".spring-loom")
    assert "goes on from checkpoint g2-c1" in said and "Result: win" in said


def test_a_study_is_reported_whole_and_kept_apart_from_new_games(home):
    agent, command = Agent(home), ("arena", "plan.toml", "--out", "study")
    said = agent.run(*command, "--report-only")
    assert "6 of 6 games have a result" in said and "2 won, 0 drawn" in said and "economy: 87 of 100" in said
    assert "2 score(s) are from a faulty scenario" in said and "in raid" not in said
    plan = (home / "plan.toml").read_text()
    (home / "plan.toml").write_text(plan.replace("games = 2", "games = 1").replace('opponents = ["Sparring Easy"]', ""))
    assert "Playing 2 of 2" in agent.run(*command)
    tally = json.loads((home / "study/results.json").read_text())
    assert [score["games"] for score in tally["scenarios"]] == [1, 1]
    old = [game for section in tally["others"] for game in section["games"]]
    assert sorted(game["score"] or 0 for game in old) == [0, 0, 45, 69, 87, 87]


def test_a_record_of_version_2_loses_no_line(second_home, open_page):
    folder = second_home / ".spring-loom/matches/g1"
    said = run("replay", folder, "--private")
    assert "Branch from g1-c1" in said and "Saved as checkpoint g1-c2" in said and "Damaged" not in said
    written = [json.loads(line) for line in (folder / "record.jsonl").read_text().splitlines()]
    read = [json.loads(line) for line in carried_by((folder / "replay.html").read_text()).splitlines()]
    assert all(old.items() <= new.items() for old, new in zip(written, read, strict=True))
    feed = open_page((folder / "replay.html").as_uri() + "#t=end").locator("#feed")
    feed.get_by_text("Why raiders?").wait_for()
    assert all(words in feed.inner_text() for words in ("Good luck.", "Stay home.", "Not yet.", "Ran script counter"))


def test_a_checkpoint_of_version_2_goes_on_as_the_person_left_it(second_home):
    with Manager(second_home / ".spring-loom", "--dashboard=0") as manager:
        client = manager.stdio.initialize()
        game = Game(client, client.json("game_rewind", game="g1"))
        assert (game.seen["origin"], game.seen["totals"]["built"]) == ("g1-c2", 1350)
        assert (game.seen["directive"], game.seen["supervision"]) == ("Stay home.", "approve")
        assert {squad["name"] for squad in game.seen["squads"]} == {"main", "guard"}
        assert game.seen["plan_board"][0]["text"] == "Hold the base." and game.wait(20)["totals"]["built"] > 1350
        board = Dashboard(manager.write_dir)
        board.post("rewind", checkpoint="before the raid")
        assert len(board.game()["reserved"]) == 1


def test_a_models_conversation_of_version_2_goes_on(second_home, serve):
    server, agent = serve(in_turn())
    server.conversations |= set(json.loads((second_home / "conversations.json").read_text()))
    said = agent.run("play", "--resume", "--write-dir", second_home / ".spring-loom")
    assert "goes on from checkpoint g2-c1" in said and "Decisions: 4" in said
    sent = json.dumps(server.requests[0].body["messages"])
    for words in ("Raiders first", "The factory stands.", "Waiting for the squad.", "Game g2 at 0:20", "Sweep at 24."):
        assert words in sent
    assert len(server.requests[0].body["messages"]) == 7


def test_a_study_of_version_2_is_reported_and_exported_whole(second_home):
    agent = Agent(second_home)
    said = agent.run("arena", "plan.toml", "--out", "study", "--report-only")
    assert "4 of 4 games have a result" in said and "0 won, 2 drawn" in said and "fight: 46 of 100" in said
    agent.run("export", "study", "--out", "data set")
    assert len(list((second_home / "data set/chats").iterdir())) == 4
