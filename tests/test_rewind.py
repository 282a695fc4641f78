"""Checkpoints, rewinds and forks."""

import gzip
import os
import signal

import pytest

from harness import OPENING, Game, ToolError, until

MEX = {"type": "build", "units": "commander", "build_def_name": "staticmex", "at": "base"}


def rewind(client, **arguments):
    return Game(client, client.json("game_rewind", **arguments))


def stored(game):
    return game.call("game_checkpoint", list=True)["checkpoints"]


def test_a_battle_is_restored_three_times_and_played_on_for_five_minutes(start):
    game = start(opponent="Sparring Normal", options={"army": 30})
    game.order(*OPENING, {"type": "default_job", "for": "constructor", "jobs": ["expand"]})
    turrets = {"job": "build", "list": [{"name": "turretlaser", "count": 8}]}
    game.order({"type": "job", "units": "commander", "jobs": [*OPENING[0]["jobs"][:2], turrets, "assist"]})
    game.order({"type": "squad", "name": "main", "task": "defend", "at": "base"})
    game.order(
        {
            "type": "squad",
            "name": "van",
            "units": {"name": "cloakraid", "count": 12},
            "task": "attack",
            "at": "enemy_base",
        }
    )
    game.order({"type": "squad", "name": "main", "units": {"name": "cloakraid", "squad": "none"}})
    game.play_until(lambda: game.events_of("unit_destroyed"), within_s=120)
    taken = game.call("game_checkpoint", label="the battle")
    then, orders = game.observe(), game.text("game_observe", view="orders")
    for _ in range(3):
        game = rewind(game.client, checkpoint="The Battle")
        assert game.id == then["game"] and 0 <= game.seen["frame"] - taken["frame"] < 30
        lost = {event["unit"] for event in game.events_of("unit_destroyed")}
        assert {unit["id"] for unit in then["units"]} <= {unit["id"] for unit in game.seen["units"]} | lost
        assert "Programme of factorycloak" in orders and "Programme of factorycloak" in game.text(
            "game_observe", view="orders"
        )
        assert game.wait(300)["frame"] >= taken["frame"] + 9000
        assert len(game.events_of("unit_finished")) > 15 and game.events_of("enemy_destroyed")
    game.order({"type": "resign"})
    assert game.finish()["rewinds"] == 3 and "rewound 3" in game.seen["result"]["reason"]
    outline = [entry["kind"] for entry in game.record() if entry["kind"] in ("branch", "result")]
    assert outline == ["result", "branch"] * 3 + ["result"]


def test_nothing_learned_or_ordered_later_remains(start):
    game = start(options={"army": 1})
    game.call("wake_set_conditions", events=["metal_full"], timeout_s=77)
    checkpoint = game.call("game_checkpoint")["checkpoint"]
    spots = game.observe()["metal_spots"]
    game.call("wake_set_conditions", events=[], timeout_s=5)
    game.order({"type": "squad", "name": "eyes", "units": "cloakraid", "task": "move", "at": "enemy_base"})
    game.play_until(lambda: game.seen["remembered_enemies"], within_s=120, step=5)
    game = rewind(game.client, checkpoint=checkpoint)
    assert (game.seen["remembered_enemies"], game.seen["squads"], game.seen["metal_spots"]) == ([], [], spots)
    assert "destroyed" not in game.text("game_observe", view="events")
    wake = game.call("wake_set_conditions")
    assert (wake["events"], wake["timeout_s"]) == (["metal_full"], 77)


def test_a_fork_plays_beside_its_origin(game):
    game.order(MEX)
    checkpoint = game.call("game_checkpoint")["checkpoint"]
    fork = rewind(game.client, checkpoint=checkpoint, fork=True)
    game.order({"type": "stop", "units": "commander"})
    fork.wait(30)
    game.wait(30)
    assert fork.id != game.id and (len(fork.units("mex")), len(game.units("mex"))) == (1, 0)


def test_a_real_time_game_is_saved_running_or_paused_and_keeps_its_speed(start):
    game = start(clock="realtime", speed=20)
    running = game.call("game_checkpoint")
    game.wait(20)
    game.order({"type": "pause"})
    assert game.call("game_checkpoint")["parent"] == running["checkpoint"]
    game.order({"type": "unpause"})
    game = rewind(game.client, checkpoint=running["checkpoint"])
    assert game.seen["frame"] - running["frame"] < 30
    # At speed 1 the call's wall time would run out first.
    assert game.call("game_wait", seconds=40, until=[])["woke"] == "time"


def test_a_crashed_engine_and_a_killed_manager_go_on_from_an_automatic_checkpoint(launch):
    manager = launch("--autosave-s=30")
    game = Game.start(manager.stdio.initialize())
    game.order(MEX)
    game.wait(45)
    [automatic] = until(lambda: stored(game), "the automatic checkpoint")
    os.kill(manager.engines()[0], signal.SIGKILL)
    assert f"game_rewind goes on from checkpoint {automatic['checkpoint']}" in game.finish()["reason"]
    assert rewind(game.client).units("mex")

    manager.process.kill()
    manager.process.wait()
    client = launch().stdio.initialize()
    assert client.json("game_list")["resumable"] == [game.id]
    resumed = rewind(client, game=game.id)
    assert resumed.id == game.id and resumed.units("mex") and resumed.wait(5)["status"] == "running"


def test_the_budget_drops_old_automatic_checkpoints_and_no_others(launch):
    game = Game.start(launch("--autosave-s=10", "--checkpoint-budget-mb=0").stdio.initialize())
    game.call("game_checkpoint", label="mine")
    game.wait(35)
    until(
        lambda: [(c["checkpoint"], c["label"]) for c in stored(game)] == [("g1-c1", "mine"), ("g1-c4", "")], "pruning"
    )


@pytest.mark.parametrize("damage", [b"torn", gzip.compress(b"whole, yet no save", mtime=0)], ids=["torn", "whole"])
def test_a_failed_restore_keeps_the_checkpoint_and_the_game(manager, game, damage):
    checkpoint = game.call("game_checkpoint")["checkpoint"]
    frame = game.wait(10)["frame"]
    save = manager.write_dir / "matches/g1/checkpoints/c1/engine.ssf"
    whole = save.read_bytes()
    save.write_bytes(damage)
    with pytest.raises(ToolError, match="nothing has changed|are as they were"):
        game.call("game_rewind", checkpoint=checkpoint)
    assert game.wait(1)["frame"] == frame + 30
    save.write_bytes(whole)
    assert rewind(game.client, checkpoint=checkpoint).seen["frame"] < 36
