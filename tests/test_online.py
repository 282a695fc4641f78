"""Whole games through the tests' lobby server, hosted by the real spring-dedicated."""

import gzip
import os
import shutil
import signal
import threading
from pathlib import Path

import pytest

from harness import OPENING, Game, ToolError, until
from harness.agent import Agent
from harness.lobby import NAME, PASSWORD
from stand_in import StandIn, play


def at_speed(speed, **more):
    return {"minspeed": str(speed), "maxspeed": str(speed), **more}


def agent_of(server, folder, name=NAME):
    account = {"ZK_USERNAME": name, "ZK_PASSWORD": PASSWORD, "ZK_LOBBY": f"127.0.0.1:{server.port}"}
    return Agent(folder, account | {"PLAY_MODE": "lobby", "PROVIDER": "scripted"})


def be_the_opponent(person):
    person.send("MatchMakerQueueRequest", Queues=["1v1"])
    person.take("AreYouReady")
    person.send("AreYouReadyResponse", Ready=True)
    person.join_game(person.take("ConnectSpring"))


def hosted(lobby, opponent="NullAI"):
    lobby("open_battle", map="Practice Duel")
    lobby("add_bot")
    lobby("add_bot", ai=opponent)
    assert lobby("start_battle")["game"] == lobby("start_battle")["game"]
    return lobby.game()


def test_the_agent_registers_hosts_and_wins_through_a_dropped_link(serve_lobby, tmp_path):
    server = serve_lobby(options=at_speed(15))
    agent, model = agent_of(server, tmp_path, "Fresh_Otter"), StandIn("anthropic", play)
    agent.environment |= model.environment
    playing = agent.start("--allow-register")
    until(lambda: any(fields.get("IsInGame") for _, _, fields in server.received), "the game")
    server.drop("Fresh_Otter")
    output = agent.finish(playing)
    assert "Registered Fresh_Otter" in output and "Result: win" in output and "Debriefing" in output
    assert [command for _, command, _ in server.received].count("Login") == 2
    model.shutdown()
    assert not model.violations and not any("pässword" in str(request.body) for request in model.requests)
    [game] = server.games
    assert game.winners == [0] and agent.record()[-1]["kind"] == "debriefing"


def test_the_agent_plays_a_matchmaker_game_in_a_players_seat(serve_lobby, tmp_path):
    server = serve_lobby(options=at_speed(15), rated_after_s=0)
    threading.Thread(target=be_the_opponent, args=[server.person("MossyAnvil")], daemon=True).start()
    agent = agent_of(server, tmp_path)
    output = agent.run("--queue", "1v1", "--allow-matchmaker")
    assert "Result: win" in output and ", rating +" in output
    assert agent.record()[0]["settings"]["player_mode"] and "AgentBridge" not in server.games[0].script


def test_an_online_game_is_a_game_like_any_other_but_for_its_clock(visit, serve_lobby):
    server = serve_lobby(options=at_speed(2))
    lobby = visit(server).log_in()
    game = hosted(lobby)
    assert len(server.games) == len(lobby.manager.engines()) == 1 and game.seen["clock"] == "realtime"
    assert "not ours to stop" in game.refusal({"type": "pause"})
    for tool in ("game_checkpoint", "game_rewind"):
        with pytest.raises(ToolError, match="online game cannot"):
            game.call(tool)
    game.order(*OPENING, {"type": "send_chat", "text": "good luck"})
    server.games[0].say("from the room")
    game.play_until(lambda: game.units("factory") and len(game.events_of("message")) == 2, within_s=120)
    assert {(said["from"], said["text"]) for said in game.events_of("message")} == {
        ("you", "good luck"),
        ("spectator", "from the room"),
    }

    factory, frame = game.unit("factory")["id"], game.seen["frame"]
    os.kill(lobby.manager.engines()[0], signal.SIGKILL)
    assert "lobby_start_battle rejoins" in lobby.hear("game_over")["result"]["reason"]
    lobby("start_battle")
    game = lobby.game()
    assert game.seen["frame"] > frame and game.unit("factory")["id"] == factory
    game.order({"type": "resign"})
    assert game.finish()["reason"] == "you resigned" and gzip.decompress(Path(game.seen["replay"]).read_bytes())
    lobby.hear("debriefing")
    assert server.games[0].winners == [1] and game.observe()["result"]["debriefing"]["url"]
    assert not lobby.leaks(server.games[0].script.lower().split("password=")[1].split(";")[0])


def in_the_room_of(person, lobby):
    person.send("OpenBattle", Header={"Mode": 0, "Map": "Practice Duel"})
    room = person.take("JoinBattleSuccess")["BattleID"]
    person.send("UpdateUserBattleStatus", Name="MossyAnvil", Sync=1)
    until(lambda: lobby("list_battles")["battles"], "the room")
    lobby("join_battle", battle_id=room)
    lobby("add_bot")
    lobby("add_bot", ai="NullAI")
    person.send("Say", Place=1, Text="!start", IsEmote=False)
    person.join_game(person.take("ConnectSpring"))
    return lobby.game()


def test_a_person_plays_beside_our_bot_and_the_host_can_end_it(visit, serve_lobby):
    server = serve_lobby(options=at_speed(2), force_start_s=1)
    lobby, person = visit(server).log_in(), server.person("MossyAnvil")
    game = in_the_room_of(person, lobby)
    game.play_until(lambda: "Allies: 1 dyntrainer" in game.text("game_observe"), within_s=10)
    assert len(game.units("commander")) == 1
    person.send("Say", Place=1, Text="!exit", IsEmote=False)
    result = lobby.hear("game_over")["result"]
    assert result["outcome"] == "void" and "host ended" in result["reason"] and not lobby.manager.engines()


def give_the_others_other_rules(server, folder):
    """Their units start a step aside. Of two engines that differ, the host believes the one that it lists first."""
    [content] = server.engines.data_dirs
    server.engines.data_dirs = [shutil.copytree(content, folder / "altered")]
    [rules] = folder.glob("altered/games/*/LuaRules/main.lua")
    aside = "local make = Spring.CreateUnit\n"
    aside += "Spring.CreateUnit = function(def, x, ...) return make(def, x + 16, ...) end\n"
    rules.write_text(aside + rules.read_text())


def test_a_desync_of_ours_is_told_and_gives_no_result(visit, serve_lobby, tmp_path):
    server = serve_lobby(options=at_speed(2), force_start_s=1)
    give_the_others_other_rules(server, tmp_path)
    lobby = visit(server).log_in()
    in_the_room_of(server.person("MossyAnvil"), lobby)
    result = lobby.hear("game_over")["result"]
    assert result["outcome"] == "void" and "our engine lost sync" in result["reason"]
    assert any(f"Sync error for {NAME} " in line for line in server.games[0].log)


def test_anothers_desync_is_told_once_and_the_game_goes_on(visit, serve_lobby, tmp_path):
    server = serve_lobby(options=at_speed(4), force_start_s=1)
    give_the_others_other_rules(server, tmp_path)
    lobby, person = visit(server).log_in(), server.person("MossyAnvil")
    lobby("open_battle", map="Practice Duel", password="sesame")
    person.send("JoinBattle", BattleID=person.take("BattleAdded")["Header"]["BattleID"], Password="sesame")
    person.send("UpdateUserBattleStatus", Name="MossyAnvil", Sync=1)
    person.fence()
    lobby("add_bot")
    lobby("add_bot", ai="NullAI")
    threading.Thread(target=lambda: person.join_game(person.take("ConnectSpring")), daemon=True).start()
    lobby("start_battle")
    game = lobby.game()
    game.play_until(lambda: sum("Sync error for MossyAnvil" in line for line in server.games[0].log) > 1, within_s=90)
    then = game.seen["frame"]
    game.play_until(lambda: game.seen["frame"] > then + 120, within_s=30)
    [notice] = [event["text"] for event in game.events_of("notice") if "sync" in event["text"]]
    assert '"MossyAnvil" lost sync' in notice and game.seen["status"] == "running"


def test_a_hosts_refusal_of_a_players_seat_is_told(visit, serve_lobby):
    server = serve_lobby(host_commands=["/aictrl {name}"], force_start_s=None)
    lobby = visit(server).log_in()
    lobby("open_battle", map="Practice Duel", player_mode=True)
    lobby("add_bot", ai="NullAI")
    lobby("start_battle")
    assert "the host refused `/aicontrol`" in lobby.game().seen["result"]["reason"]


def test_a_players_seat_works_in_a_local_game(start):
    game = start(player_mode=True, commander="dyntrainer_recon_base")
    assert game.unit("commander")["name"] == "dyntrainer_recon_base"
    game.order(*OPENING)
    assert game.finish()["outcome"] == "win"


def test_a_game_that_runs_no_local_widget_says_so(launch, install):
    client = launch("--spring-home", install("Bare", {"luaui.lua": ""})).stdio.initialize()
    assert "did not run our local widget" in Game.start(client, game="Bare", player_mode=True).seen["result"]["reason"]
