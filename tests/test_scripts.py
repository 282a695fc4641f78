"""Scripts, from a first run through promotion to the native port."""

import json
import subprocess
from statistics import mean

import pytest

from harness import ROOT, Game, ToolError, program, until
from harness.agent import Agent
from harness.browser import Dashboard
from harness.fight import fight

KITE = (ROOT / "game-manager/library/kite.luau").read_text()
DAWDLE = "function on_tick() end"
EXPAND = 'command{type = "job", units = units("commander"), jobs = {"expand"}}'
COUNTER = "state.ticks = 0\nfunction on_tick()\n  state.ticks += 1\n  note('ticks', state.ticks)\nend"


def check_port(manager, *arguments):
    command = [program("game-manager"), "check-port", "--write-dir", manager.write_dir, *arguments]
    done = subprocess.run(command, capture_output=True, text=True)
    return done.returncode, done.stdout


def test_kiting_beats_attack_move_and_its_port_gives_the_same_orders(manager, start):
    plain, kited, native = [], [], []
    # Over four fights a gain is about 0.12, give or take 0.04, so an unclear one gets more fights.
    for _ in range(3):
        for trials, script in ((plain, None), (kited, "kite"), (native, "kite@native")):
            trials += [fight(start, script) for _ in range(4)]
        baseline = mean(share for share, _ in plain)
        gains = [mean(share for share, _ in trials) - baseline for trials in (kited, native)]
        if min(gains) > 0.03:
            break
    assert min(gains) > 0.03, gains

    records = [record for _, record in plain + kited]
    code, said = check_port(manager, "kite", *records)
    assert code == 0 and "the same" in said and "µs native" in said
    manager.stdio.text("game_script", action="save", name="kite", source=KITE.replace("0.9", "0.8"))
    code, said = check_port(manager, "kite@1", *records)
    assert code == 1 and "They differ" in said


def test_a_worse_script_is_refused_promotion_and_a_better_one_is_kept(tmp_path, launch):
    agent = Agent(tmp_path, {"WRITE_DIR": str(tmp_path / "w")})
    (tmp_path / "drill.luau").write_text(DAWDLE)
    assert "at least 5 --games" in agent.run("promote", "drill.luau", "--versus", "--games", 4, code=1)
    # Nothing in this scenario is left to chance, as a fight's shots are.
    trial = ("--scenario", "economy", "--provider", "idle", "--games", 4)
    assert "drill@1 is refused" in agent.run("promote", "drill.luau", *trial, code=3)
    client = launch().stdio.initialize()

    def shelf():
        return next(shelf for shelf in client.json("game_script")["library"] if shelf["name"] == "drill")

    assert shelf()["current"] is None
    verdict = {"name": "drill", "version": 1, "against": None, "promoted": True, "evidence": "by decree"}
    client.request("script/promote", verdict)
    client.text("game_script", action="save", name="Drill", source=EXPAND)
    assert client.text("game_script", action="show", name="drill") == DAWDLE
    assert "drill@2 is promoted. It is better against drill@1" in agent.run("promote", "drill", *trial)
    assert [verdict["promoted"] for verdict in shelf()["verdicts"]] == [False, True, True]
    assert client.text("game_script", action="show", name="drill") == EXPAND
    results = json.loads((tmp_path / "w/library/promotions/drill-2/results.json").read_text())
    assert results["games"][0]["player"]["scripts"] == [{"name": "drill", "source": EXPAND}]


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
