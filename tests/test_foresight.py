"""The forecast, the ground and the numbers that tune play, against the engine."""

import pytest

from harness import Game, ToolError, fights, stage
from harness.stage import ours, theirs


@pytest.mark.parametrize(("foe", "count", "wins"), [("cloakriot", 6, False), ("cloakarty", 12, True)])
def test_raiders_fare_as_forecast_against_armies_of_the_same_cost(staged, foe, count, wins):
    game = staged(
        ours("cloakraid", 1300, 450, count=20),
        theirs(foe, 2600, 500, count=count),
        ours("staticradar", 2050, 100),
    )
    forecast = game.call("game_forecast", units="raider", against=[{"name": foe, "count": count}])
    assert forecast["win_chance"] > 0.8 if wins else forecast["win_chance"] < 0.2, forecast
    game.order({"type": "fight", "units": "raider", "x": 2600, "z": 500})
    game.play_until(lambda: game.killed(foe) == count or not game.units("cloakraid"), 90)
    assert bool(game.units("cloakraid")) == wins


def test_the_task_siege_breaks_the_turrets_of_its_scenario(start):
    game = start(options={"scenario": "siege"})
    game.order({"type": "squad", "name": "guns", "units": "army", "task": "siege", "at": "enemy_base"})
    assert game.finish()["score"] >= 70


def test_expand_finds_metal_that_is_not_in_spots(launch, tmp_path):
    home = stage.home_with_stage(tmp_path)
    (home / "maps/stage.sdd/maps/practice_coast.smf").write_bytes(fights.flat_map("practice_coast.smt", metal=60))
    client = launch("--spring-home", home).stdio.initialize()
    game = Game.start(client, map=stage.MAP)
    before = game.wait(3)["economy"]["metal"]["income"]
    game.order({"type": "job", "units": "commander", "jobs": ["expand"]})
    game.play_until(lambda: len(game.units("mex")) == 2, 120)
    promised = sum(spot["metal"] for spot in game.seen["metal_spots"] if spot["owner"] == "ours") * 2
    promised /= sum(spot["owner"] == "ours" for spot in game.seen["metal_spots"])
    assert game.wait(2)["economy"]["metal"]["income"] - before == pytest.approx(promised, rel=0.25)


def test_tuning_changes_one_sides_play_and_a_mistake_is_named(start):
    def constructors(tuning):
        game = start(setup={"tuning": [tuning]})
        game.order({"type": "delegate", "areas": "all"})
        game.wait(100)
        game.call("game_stop")
        return len(game.units("constructor"))

    assert constructors({"constructors": 6}) > constructors({"constructors": 0, "next_constructor_s": 200})
    with pytest.raises(ToolError, match="tuning: unknown number .*constructors"):
        start(setup={"tuning": [{"constructers": 6}]})


def test_staged_fights_all_come_to_an_end(launch, tmp_path):
    armies = [
        {"ours": {"cloakraid": 12, "cloakriot": 3}, "theirs": {"cloakarty": 2, "cloakskirm": 1}},
        {"ours": {"cloakarty": 2, "cloakskirm": 1}, "theirs": {"cloakraid": 12, "turretlaser": 3}},
    ]
    client = launch("--spring-home", fights.home(tmp_path, armies)).stdio.initialize()
    for is_led in (False, True):
        won, lost = fights.played(client, "Practice", armies, is_led)
        assert (won["left"][0] > 0, won["left"][1], lost["left"][0], lost["left"][1] > 0) == (True, 0, 0, True)
