"""A result is earned, a void one says why, and a scenario is the same task for every client."""

import os
import signal

import pytest

from harness import OPENING, ROOT, Game, ToolError, distance
from harness.agent import Agent
from harness.engine import is_recoil
from harness.manager import run

RULES = (ROOT / "game-manager/practice/LuaRules/main.lua").read_text()


def test_a_games_own_ai_that_cannot_start_makes_it_void_and_that_is_told_once(launch, install):
    cause = "Lazy: Fatal error, " + "this map will not do, " * 30 + "see lazy.lua"
    files = {"LuaAI.lua": "return {{name = 'Lazy'}}", "LuaRules/main.lua": f"{RULES}\nSpring.Echo('{cause}')"}
    client = launch("--spring-home", install("Odd", files)).stdio.initialize()
    told = client.text("lobby_start_game", game="Odd", opponent="Lazy")
    assert "VOID: the opponent failed to load" in told and cause in told
    again = client.text("game_wait")
    assert "VOID: the opponent failed to load" in again and "Fatal error" not in again
    assert Game.start(client, game="Odd").seen["status"] == "running"


def test_to_beat_an_opponent_that_never_played_is_no_win(launch, install):
    home = install("Odd", {"LuaAI.lua": "return {{name = 'Lazy'}}"})
    game = Game.start(launch("--spring-home", home).stdio.initialize(), game="Odd", opponent="Lazy")
    game.order(*OPENING)
    result = game.finish()
    assert result["outcome"] == "void" and result["reason"].startswith("the opponent never played properly")
    assert "made 6.0 metal a second" in result["reason"]


@pytest.mark.parametrize("clock", ["lockstep", "realtime"])
def test_to_outlast_an_opponent_that_never_played_is_no_draw(launch, install, clock):
    listed = (ROOT / "game-manager/practice/LuaAI.lua").read_text().replace("return {", "return {{name = 'Lazy'},")
    client = launch("--spring-home", install("Odd", {"LuaAI.lua": listed})).stdio.initialize()
    settings = {"game": "Odd", "time_limit_s": 90, "clock": clock, "speed": 50}
    lazy, easy = (Game.start(client, opponent=name, **settings).finish() for name in ("Lazy", "Sparring Easy"))
    assert lazy["outcome"] == "void" and lazy["reason"].startswith("the opponent never played properly")
    assert easy["outcome"] == "draw"


def test_drawing_code_that_fails_costs_neither_the_game_nor_its_rewinds(launch, install):
    manager = launch("--spring-home", install("Foggy", {"LuaRules/draw.lua": "error('no fog without graphics')"}))
    game = Game.start(manager.stdio.initialize(), game="Foggy", opponent="Sparring Easy")
    game.order(*OPENING)
    game.wait(20)
    game.call("game_checkpoint")
    game = game.rewind()
    assert game.wait(20)["totals"]["built"] > 200 and game.units("raider")
    assert [name["name"] for name in game.client.json("game_list")["installed"]["games"]] == ["Practice", "Foggy 1"]


def test_a_resignation_stands_though_the_manager_is_killed_at_once(launch):
    manager = launch()
    game = Game.start(manager.stdio.initialize())
    os.kill(manager.engines()[0], signal.SIGSTOP)
    game.order({"type": "resign"})
    manager.kill()
    assert "loss, you resigned" in run("replay", game.seen["record"], "--out", os.devnull)
    launch().stdio.initialize()
    assert [entry["result"]["outcome"] for entry in game.record() if entry["kind"] == "result"] == ["loss"]


def test_a_seed_or_option_without_effect_is_named(manager, start):
    asked = {"options": {"armee": 3, "maxunits": 500}, "setup": {"seed": 7, "dry_run": True}}
    settings = manager.connect().initialize().json("lobby_start_game", **asked)
    option, *seed = settings["warnings"]
    assert "no option armee" in option and "nearest: army" in option
    if is_recoil():
        assert settings["setup"]["seed"] == 7 and not seed
    else:
        [warning] = seed
        assert settings["setup"]["seed"] is None and "`seed` has no effect" in warning
    briefing = start(options={"armee": 3}, setup={"seed": 7}).seen["briefing"]
    assert all(warning in briefing for warning in settings["warnings"])


def test_a_scenario_is_the_same_task_from_either_box_and_a_player_that_waits_scores_little(start):
    games = [start(options={"scenario": "Raid"}, setup={"start_box": box}) for box in (0, 1)]
    assert games[0].seen["base"]["x"] < 2048 < games[1].seen["base"]["x"]
    reaches = [sorted(distance(mex, game.seen["base"]) for mex in game.units("mex")) for game in games]
    assert len(reaches[0]) == 6 and reaches[0] == pytest.approx(reaches[1], abs=40)
    for game in games:
        assert game.seen["scenario"]["last_frame"] == 5400 and "GOAL: Three waves" in game.text("game_observe")
        assert not game.seen.get("directive") and game.seen["totals"] == {"built": 0, "killed": 0, "lost": 0}
        result = game.finish()
        assert (result["outcome"], game.seen["frame"]) == ("draw", 5400) and result["score"] < 10
        assert game.seen["totals"]["lost"] > 0 and not game.units("raider") and "Score: " in game.text("game_wait")


def test_the_agent_gets_the_same_scenario_and_score(tmp_path):
    assert "Score: 20 of 100" in Agent(tmp_path).run("--provider=idle", "--scenario", "Economy")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"options": {"scenario": "seige"}}, "nearest: siege"),
        ({"options": {"scenario": "hunt"}, "opponent": "Sparring Easy"}, "brings its own enemy"),
        ({"options": {"scenario": "hunt"}, "time_limit_s": 10}, "lasts 180 s"),
    ],
)
def test_a_scenario_cannot_be_bent(start, arguments, cause):
    with pytest.raises(ToolError, match=cause):
        start(**arguments)
