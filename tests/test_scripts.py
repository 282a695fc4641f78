"""Scripts, from a first run through promotion to the native port."""

import json
import re
import subprocess

import pytest

from harness import ROOT, Game, ToolError, program, until
from harness.agent import Agent
from harness.browser import Dashboard
from harness.stage import ours, theirs

KITE = (ROOT / "game-manager/library/kite.luau").read_text()
HOLD_FIRE = 'function on_tick() command{type = "set_fire_state", units = "army", state = 0} end'
COUNTER = "state.ticks = 0\nfunction on_tick()\n  state.ticks += 1\n  note('ticks', state.ticks)\nend"


def check_port(write_dir, *arguments):
    command = [program("game-manager"), "check-port", "--write-dir", write_dir, *arguments]
    done = subprocess.run(command, capture_output=True, text=True)
    return done.returncode, done.stdout


def test_kiting_beats_attack_move_and_its_port_gives_the_same_orders(staged, tmp_path):
    def fight(script):
        """Skirmishers kill these riots in any case. Raiders that go in with them die."""
        game = staged(
            ours("cloakraid", 1500, 400, count=8),
            ours("cloakskirm", 1400, 400, count=8),
            theirs("cloakriot", 2500, 500, count=5, to=(1300, 400)),
        )
        if script:
            game.text("game_script", name=script)
        game.order({"type": "fight", "units": "army", "x": 2500, "z": 500})
        game.wait(45)
        game.call("game_stop")
        # Only the deaths in sight are told.
        assert game.killed("cloakriot") >= 2
        return game

    plain, kited, native = map(fight, (None, "kite", "kite@native"))
    losses = [len(game.events_of("unit_destroyed")) for game in (plain, kited, native)]
    assert losses[0] >= max(losses[1:]) + 4, losses

    records = [game.seen["record"] for game in (plain, kited)]
    code, said = check_port(tmp_path / "w", "kite", *records)
    assert code == 0 and "the same" in said and "µs native" in said
    plain.client.text("game_script", action="save", name="kite", source=KITE.replace("0.9", "0.8"))
    code, said = check_port(tmp_path / "w", "kite@1", *records)
    assert code == 1 and "They differ" in said


def test_a_worse_script_is_refused_promotion_and_a_better_one_is_kept(tmp_path, launch):
    agent = Agent(tmp_path, {"WRITE_DIR": str(tmp_path / "w")})
    (tmp_path / "drill.luau").write_text(HOLD_FIRE)
    assert "at least 5 --games" in agent.run("promote", "drill.luau", "--versus", "--games", 4, code=1)
    # An army that holds its fire scores next to nothing, so no luck in the fight can reverse either verdict.
    said = agent.run("promote", "drill.luau", "--games", 4, code=3)
    held, fought = re.search(r"drill@1 is refused.* no script: a mean of (\d+) to (\d+) in fight", said).groups()
    assert int(held) + 20 < int(fought)
    client = launch().stdio.initialize()

    def shelf():
        return next(shelf for shelf in client.json("game_script")["library"] if shelf["name"] == "drill")

    assert shelf()["current"] is None
    verdict = {"name": "drill", "version": 1, "against": None, "promoted": True, "evidence": "by decree"}
    client.request("script/promote", verdict)
    client.text("game_script", action="save", name="Drill", source=KITE)
    assert client.text("game_script", action="show", name="drill") == HOLD_FIRE
    assert "drill@2 is promoted. It is better against drill@1" in agent.run("promote", "drill", "--games", 4)
    assert [verdict["promoted"] for verdict in shelf()["verdicts"]] == [False, True, True]
    assert client.text("game_script", action="show", name="drill") == KITE
    results = json.loads((tmp_path / "w/library/promotions/drill-2/results.json").read_text())
    assert results["games"][0]["player"]["scripts"] == [{"name": "drill", "source": KITE.rstrip()}]


def test_a_script_and_its_state_follow_a_rewind_and_a_restart(launch):
    manager = launch()
    game = Game.start(manager.stdio.initialize())
    game.text("game_script", name="counter", source=f"```lua\n{COUNTER}\n```")
    game.wait(2)
    taken = game.call("game_checkpoint")["checkpoint"]
    game.text("game_script", name="counter", source="function on_tick() note('replaced') end")
    game.wait(5)
    assert "Script counter: replaced" in game.text("game_observe")
    manager.close()

    client = launch().stdio.initialize()
    game = Game(client, client.json("game_rewind", checkpoint=taken))
    [before] = game.call("game_script")["scripts"]
    game.wait(2)
    ticks = int(before["note"].split()[1])
    assert 10 <= ticks < 20 and game.call("game_script")["scripts"][0]["note"] in (
        f"ticks {ticks + n}" for n in (10, 11)
    )
    assert COUNTER in game.text("game_script", action="show", name="counter")
    assert [entry["name"] for entry in game.record() if entry["kind"] == "script"] == ["counter", "counter"]


def test_a_script_builds_wakes_its_player_and_fails_without_harm(game):
    assert "on_tick()" in game.text("game_script", action="api")
    source = """
        local spot = spots():closest_to(game.base)
        command{type = "build", units = units("commander"), build_def_name = "staticmex", at = spot}
        function on_event(e)
          if e.type == "unit_finished" then wake(e.unit_name, "is up") state.done = game.time end
        end
        function on_tick()
          if game.time > (state.done or math.huge) + 3 then string.find(("a"):rep(99), ("a*"):rep(99) .. "b") end
        end"""
    assert game.text("game_script", name="Open Up", source=source) == "Script open_up running"
    game.text("game_wait", seconds=0)
    assert "Script open_up calls: staticmex is up" in game.text("game_wait", seconds=60, until=[])
    report = game.text("game_wait", seconds=60, until=["order_blocked"])
    assert "script open_up has stopped: line 8: out of time" in report
    assert game.wait(5)["status"] == "running"
    review = game.text("game_lessons", action="review")
    assert "ran scripts: open_up" in review and "staticmex at" in review.split("ordered: ")[1].splitlines()[0]
    assert [entry["participant"] for entry in game.record() if entry["kind"] == "order"] == ["script open_up"]
    with pytest.raises(ToolError, match="was not saved: line 1"):
        game.text("game_script", action="save", name="torn", source="if")
    with pytest.raises(ToolError, match="a script's name is"):
        game.text("game_script", action="save", name="../up", source="")


@pytest.mark.parametrize(
    "conditions, cause",
    [({"setup": {"rules": {"scripts": False}}}, "rules"), ({"supervision": "approve"}, "supervises")],
)
def test_rules_and_supervision_keep_scripts_out(start, conditions, cause):
    with pytest.raises(ToolError, match=cause):
        start(**conditions).text("game_script", name="kite")


def test_supervision_stops_scripts_and_a_rewind_does_not_bring_them_back(launch):
    manager = launch("--dashboard=0")
    board, game = Dashboard(manager.write_dir), Game.start(manager.stdio.initialize())
    game.text("game_script", name="kite")
    game.call("game_checkpoint")
    board.post("supervision", supervision="approve")
    assert game.call("game_script")["scripts"][0]["status"] == "stopped"
    board.post("rewind")
    until(lambda: any(entry["kind"] == "branch" for entry in game.record()), "the rewind")
    assert game.call("game_script")["scripts"][0]["status"] == "stopped"
