"""Every way in which a game ends gives one result and leaves no engine."""

import gzip
import os
import signal
import subprocess
from pathlib import Path

import pytest

from harness import OPENING, Game, ToolError, program, until
from harness.engine import is_alive, winners_of_replay


def results(game):
    return [entry["result"]["outcome"] for entry in game.record() if entry["kind"] == "result"]


def content(manager):
    return list((manager.write_dir / "content").iterdir())


def test_a_win_leaves_a_replay_that_names_the_winner(manager, game, tmp_path):
    game.order(*OPENING)
    assert game.finish()["outcome"] == "win"
    assert results(game) == ["win"] and len(game.events_of("release")) == 1 and not manager.engines()
    assert winners_of_replay(game.seen["replay"], tmp_path, content(manager)) == [0]
    assert {"header", "seat", "state", "event", "order", "result"} <= {entry["kind"] for entry in game.record()}
    with pytest.raises(ToolError, match="the game is over"):
        game.order({"type": "stop", "units": "all"})


def test_a_player_that_gives_no_orders_loses_to_sparring_easy(manager, start, tmp_path):
    game = start(opponent="Sparring Easy")
    assert game.finish()["outcome"] == "loss"
    assert winners_of_replay(game.seen["replay"], tmp_path, content(manager)) == [1]


@pytest.mark.parametrize(("size", "loser"), [(1, 0), (1, 1), (2, 1)])
def test_a_game_between_seats_leaves_a_replay_whichever_side_is_destroyed(manager, start, tmp_path, size, loser):
    first = start(setup={"allies": ["seat"] * (size - 1), "enemies": ["seat"] * size})
    seats = [first, *(Game.join(manager.participant(seat), seat) for seat in first.seen["other_seats"])]
    winner = seats[(1 - loser) * size]
    for seat in seats[loser * size :][:size]:
        seat.order({"type": "self_destruct", "units": "all"})
    for seat in seats:
        if seat is not winner:
            seat.client.begin_tool("game_wait", game=seat.id, seconds=600, until=[])
    assert winner.finish()["outcome"] == "win" and "faults" not in winner.seen["result"]
    assert winners_of_replay(winner.seen["replay"], tmp_path, content(manager)) == [1 - loser]


def test_the_time_limit_is_a_draw_and_resigning_a_loss(start):
    game = start(time_limit_s=20)
    assert (game.finish()["outcome"], game.seen["frame"]) == ("draw", 600)
    game = start()
    game.order({"type": "resign"})
    assert game.finish()["reason"] == "you resigned" and results(game) == ["loss"]


@pytest.mark.parametrize("blow, cause", [(signal.SIGKILL, "the engine stopped"), (signal.SIGSTOP, "the engine hung")])
def test_a_dead_or_frozen_engine_is_void(launch, blow, cause):
    manager = launch("--hang-timeout=6")
    game = Game.start(manager.stdio.initialize())
    os.kill(manager.engines()[0], blow)
    assert cause in game.finish()["reason"]
    assert results(game) == ["void"] and not manager.engines()
    assert [fault["kind"] for fault in game.record()[-1]["result"]["faults"]] == ["replay_lost"]


def test_rules_or_an_opponent_that_fail_to_load_are_void_with_the_engines_words(launch, install):
    install("Broken", {"LuaRules/main.lua": "error('the rules are torn')"})
    home = install("Sound", {})
    ai = home / "AI/Skirmish/Hollow/1"
    ai.mkdir(parents=True)
    facts = {"shortName": "Hollow", "version": "1", "interfaceShortName": "C", "interfaceVersion": "0.1"}
    (ai / "AIInfo.lua").write_text("return {" + "".join(f"{{key='{k}',value='{v}'}}," for k, v in facts.items()) + "}")
    (ai / "libSkirmishAI.so").write_text("not a library")
    client = launch("--spring-home", home).stdio.initialize()

    result = Game.start(client, game="Broken").seen["result"]
    assert result["outcome"] == "void" and "the rules are torn" in result["reason"]
    result = Game.start(client, game="Sound", opponent="Hollow").seen["result"]
    assert result["outcome"] == "void" and "the opponent failed to load" in result["reason"]


def test_unknown_content_is_refused_at_once_with_the_nearest_names(manager, start):
    for arguments, nearest in [
        ({"map": "Practise Hils"}, "Practice Hills"),
        ({"game": "Practise"}, "Practice"),
        ({"opponent": "Sparing Hrd"}, "Sparring Hard"),
    ]:
        with pytest.raises(ToolError, match=f"nearest: {nearest}"):
            start(**arguments)
    assert not manager.engines()


@pytest.mark.parametrize("ending", ["stdin", signal.SIGINT, signal.SIGTERM])
def test_a_manager_that_is_told_to_go_leaves_a_whole_replay(manager, game, ending):
    game.wait(10)
    [engine] = manager.engines()
    manager.stdio.close() if ending == "stdin" else manager.process.send_signal(ending)
    assert manager.process.wait(60) == 0 and not is_alive(engine)
    last = game.record()[-1]
    assert last["result"]["outcome"] == "void"
    assert gzip.decompress(Path(last["replay"]).read_bytes()).startswith(b"spring demofile")


def test_a_killed_manager_leaves_no_engine_and_a_record_that_opens(manager, game):
    game.wait(70)
    [engine] = manager.engines()
    manager.process.kill()
    until(lambda: not is_alive(engine), "the engine to die")
    with open(game.seen["record"], "a") as record:
        record.write('{"kind":"sta')
    summary = subprocess.check_output([program("game-manager"), "replay", game.seen["record"]], text=True)
    assert "  1:00 " in summary and "No result" in summary and "cut short" in summary
