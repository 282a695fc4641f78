"""The scenarios that are built in, and a user's own."""

import hashlib
import tomllib
from statistics import mean

import pytest

from harness import ROOT, Game, ToolError
from harness.engine import is_recoil
from harness.study import COMMAND

SUITE = ROOT / "app/src/arena/suites/1.toml"
NAMES = tomllib.loads(SUITE.read_text())["scenarios"]
OWN = """\
Goal = "Knock it down."\r
skill = "Fighting"\r
seconds = "40"\r
measure = "clear"\r
groups = [\r
  { role = "player", count = 3, unit = "cloakraid", way = 0.3 },\r
  { role = "quarry", unit = "EnergySolar", way = 0.6 },\r
  { role = "guard", unit = "cloakcon", way = 0.9 },\r
]\r
"""
PLAYER = '[[players]]\nname = "{0}"\nprovider = "{0}"\n'


def test_the_first_suite_and_its_scenarios_never_change():
    files = [SUITE, *(ROOT / f"game-manager/scenarios/{name}.toml" for name in NAMES)]
    designs = repr([tomllib.loads(file.read_text()) for file in files])
    assert hashlib.sha256(designs.encode()).hexdigest()[:12] == "b1efd684b290", "make a new suite, with new names"


def test_every_scenario_tells_the_rule_based_player_from_an_idle_one(study):
    def scores(player, games):
        study.plan(f"games = {games}\nparallel = 2\nscenarios = {NAMES}\n" + PLAYER.format(player)).run(*COMMAND)
        return {name: mean(study.scores(name, player)) for name in NAMES}

    # Luck can halve the score of one fight. An idle player's hardly varies.
    idle, scripted = scores("idle", 1), scores("scripted", 2)
    assert len(NAMES) >= 12 and max(idle.values()) <= 25, idle
    assert [name for name in NAMES if scripted[name] < idle[name] + 15] == [], (scripted, idle)
    assert {row["map"] for row in study.rows() if row["scenario"] == "sea"} == {"Practice Coast"}


def test_a_file_in_the_library_is_a_scenario_also_after_a_rewind_and_a_bad_one_is_named(launch):
    manager = launch()
    folder = manager.write_dir / "library/scenarios"
    folder.mkdir(parents=True)
    (folder / "My Drill.TOML").write_text(OWN, encoding="utf-8-sig")
    (folder / "bad.toml").write_text(OWN.replace("cloakraid", "cloakriad"))
    client = manager.stdio.initialize()
    listing = client.text("game_list")
    assert "siege, My Drill" in listing and 'scenario bad: group 1: unknown unit "cloakriad"; nearest: cloak' in listing
    with pytest.raises(ToolError, match="built-in"):
        Game.start(client, options={"scenario": "fight"}, setup={"scenario_source": OWN})

    game = Game.start(client, options={"scenario": "my_drill"})
    game.call("game_checkpoint")
    (folder / "My Drill.TOML").unlink()
    assert game.finish()["score"] == 0
    game = game.rewind()
    game.order({"type": "fight", "units": "army", "at": "enemy_base"})
    result = game.finish()
    assert result["outcome"] == "win" and result["score"] > 60
    assert game.seen["reward"]["plain"] == pytest.approx(result["score"] / 100)


def test_a_plan_takes_a_file_and_a_change_to_it_makes_another_scenario(study):
    study.plan('games = 2\nscenarios = ["drill.toml"]\n' + PLAYER.format("idle"))
    for seconds in ("40", "20"):
        (study.folder / "drill.toml").write_text(OWN.replace("40", seconds))
        assert "idle in drill: 0 of 100 (0 to 0)" in study.run("arena", "plan.toml", "--out", study.out)
    assert {(row["scenario"], row["game_s"]) for row in study.rows("other-games.csv")} == {("drill #2", "40")}
    assert "Score: 0 of 100" in study.run("--provider=idle", "--scenario=drill.toml")
    (study.folder / "raid.toml").write_text("\n")
    assert "raid.toml is empty" in study.run("--provider=idle", "--scenario=raid.toml", code=1)


def test_only_recoil_repeats_a_game_from_its_seed(start):
    def course(seed):
        game = start(opponent="Sparring Hard", setup={"seed": seed})
        game.order({"type": "delegate", "areas": "all"})
        seen = game.wait(240)
        game.call("game_stop")
        return seen["units"], seen["totals"]

    first = course(7)
    assert (course(7) == first) == is_recoil() and course(8) != first
