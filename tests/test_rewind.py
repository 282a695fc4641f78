"""Checkpoints, rewinds and forks."""

import gzip
import os
import shutil
import signal
from pathlib import Path

import pytest

from harness import OPENING, Game, ToolError, until
from harness.host import Host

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
    assert fork.rewind().seen["origin"] == checkpoint
    label = Path(game.seen["record"]).with_name("checkpoints") / "c1/checkpoint.json"
    label.write_text(label.read_text().replace(game.seen["started"], "another day"))
    with pytest.raises(ToolError, match="no checkpoint"):
        fork.rewind()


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


def test_a_budget_drops_old_automatic_checkpoints_but_none_that_a_game_needs(launch):
    """Each takes most of the budget."""
    client = launch("--autosave-s=10", "--checkpoint-budget-mb=1").stdio.initialize()
    left, game = Game.start(client), Game.start(client)
    left.wait(25)
    left.call("game_stop")
    game.call("game_checkpoint", label="mine")
    game.wait(35)
    until(lambda: [taken["checkpoint"] for taken in stored(game)] == ["g2-c1", "g2-c4"], "pruning")
    until(lambda: [taken["checkpoint"] for taken in stored(left)] == ["g1-c2"], "pruning")


def test_a_restart_keeps_the_branch_the_count_and_the_directive_and_a_copy_is_a_game_of_its_own(launch, tmp_path):
    manager = launch()
    game = Game.start(manager.stdio.initialize(), setup={"goal": "Stay home."})
    for label in ("army +10", "army -10", "★"):
        game.wait(5)
        game.call("game_checkpoint", label=label)
    assert game.rewind(checkpoint="★").seen["origin"] == "g1-c3"
    assert game.rewind(checkpoint="Army +10").seen["origin"] == "g1-c1"
    manager.kill()
    matches = manager.write_dir / "matches"
    shutil.copytree(matches / "g1", matches / "g7")

    game.client = launch().stdio.initialize()
    before = (matches / "g1/record.jsonl").read_bytes()
    copy = rewind(game.client, checkpoint="g7-c2")
    assert (copy.id, copy.seen["origin"], copy.seen["rewinds"]) == ("g7", "g7-c2", 3)
    assert copy.call("game_checkpoint")["parent"] == "g7-c2" and "Review of game g7" in copy.text(
        "game_lessons", action="review"
    )
    assert (matches / "g1/record.jsonl").read_bytes() == before

    game = game.rewind()
    assert (game.id, game.seen["origin"], game.seen["directive"]) == ("g1", "g1-c1", "Stay home.")
    game.order({"type": "resign"})
    assert game.finish()["rewinds"] == 3


def test_a_restore_that_fails_after_a_restart_leaves_the_result_as_it_was(launch):
    manager = launch()
    game = Game.start(manager.stdio.initialize())
    game.call("game_checkpoint")
    game.order({"type": "resign"})
    manager.close()
    save = manager.write_dir / "matches/g1/checkpoints/c1/engine.ssf"
    whole, game.client = save.read_bytes(), launch().stdio.initialize()
    save.write_bytes(gzip.compress(b"no save"))
    with pytest.raises(ToolError, match="the restore failed"):
        game.rewind()
    assert [entry["result"]["outcome"] for entry in game.record() if entry["kind"] == "result"] == ["loss"]
    save.write_bytes(whole)
    assert game.rewind().seen["rewinds"] == 1


def test_orders_decided_before_anothers_rewind_are_refused(manager, game):
    game.call("game_checkpoint")
    game.wait(20)
    rewind(manager.participant("other"))
    with pytest.raises(ToolError, match="nothing was done: the game was rewound to 0:00"):
        game.order(MEX)
    assert game.observe()["rewinds"] == 1 and game.order(MEX)


def test_a_host_that_is_put_to_sleep_while_its_model_answers_is_behind_too(manager):
    host = Host(manager.stdio)
    game = Game.start(host.client)
    game.call("game_checkpoint")
    game.call("wake_set_conditions", events=[], timeout_s=600)
    other = manager.participant("other")
    until(lambda: other.json("game_observe")["attendance"] == "waiting", "its sleep")
    rewind(other)
    with pytest.raises(ToolError, match="the game was rewound"):
        game.order(MEX)


def test_a_save_that_cannot_be_written_is_an_error_and_in_no_record(manager, game):
    (manager.write_dir / "matches/g1/engine/Saves/g1-c1.ssf").mkdir(parents=True)
    with pytest.raises(ToolError, match="the engine could not write"):
        game.call("game_checkpoint")
    game.wait(1)
    assert "checkpoint" not in {entry["kind"] for entry in game.record()} and not stored(game)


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
