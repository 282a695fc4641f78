"""What a fair match needs of the manager: teams, bound seats, rules, handicaps and the charged clock."""

import json
import subprocess
import time
import urllib.request

import pytest

from harness import OPENING, Game, RpcError, ToolError, distance, program
from harness.host import Host

TOKEN = "the-referees"
MOVE = {"type": "move", "units": "commander", "at": "centre"}


def test_a_bound_client_can_neither_read_nor_command_another_seat(launch):
    manager = launch(f"--token={TOKEN}", transports=("tcp", "http"))
    referee = Game.start(manager.stdio.initialize(), opponent="Seat", setup={"referee": True})
    token = referee.client.request("seat/token", {"game": "g1b"})["token"]
    assert (
        token
        == subprocess.check_output(
            [program("game-manager"), "seat-token", "G1b", f"--token={TOKEN}"], text=True
        ).strip()
    )
    with pytest.raises(RpcError, match="token"):
        manager.connect().initialize(experimental={"zk/token": {"token": token.replace("g1b", "g1")}})

    client = manager.connect().initialize(experimental={"zk/token": {"token": token}, "mcpl": {"version": "0.4"}})
    own = Game.join(client, None)
    assert (
        own.id == "g1b"
        and not own.seen["record"]
        and [game["game"] for game in client.json("game_list")["games"]] == ["g1b"]
    )
    assert [channel["id"] for channel in client.take("channels/register")["channels"]] == ["g1b"]
    reading = [
        (tool, {})
        for tool in ("game_observe", "game_wait", "game_map", "game_catalog", "game_checkpoint", "game_rewind")
    ]
    for tool, arguments in [*reading, ("game_command", {"commands": [MOVE]}), ("game_checkpoint", {"list": True})]:
        with pytest.raises(ToolError, match="for seat g1b alone"):
            client.json(tool, game="g1", **arguments)
    for tool in ("game_stop", "game_checkpoint", "game_rewind", "lobby_start_game", "lobby_status"):
        with pytest.raises(ToolError, match="only"):
            client.json(tool)
    for method, params in [("seat/token", {"game": "g1"}), ("channels/open", {"channelId": "g1"})]:
        with pytest.raises(RpcError):
            client.request(method, params)
    assert "referee" in own.refusal({"type": "pause"})

    def over_http(method, params, **headers):
        headers |= {
            "Authorization": f"Bearer {token}",
            "Content-Type": "application/json",
            "Accept": "application/json, text/event-stream",
        }
        body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).encode()
        request = urllib.request.Request(f"http://{manager.addresses['http']}/mcp", body, headers)
        return urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request)

    greeting = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "t", "version": "1"}}
    session = {"Mcp-Session-Id": over_http("initialize", greeting).headers["Mcp-Session-Id"]}
    assert (
        b"for seat g1b alone"
        in over_http("tools/call", {"name": "game_observe", "arguments": {"game": "g1"}}, **session).read()
    )


def test_teams_share_chat_and_a_result_and_time_waits_for_every_seat(manager, start):
    game = start(setup={"allies": ["seat"], "enemies": ["Seat", "NullAI"], "start_box": 1, "handicap": 50})
    mate, rival = (
        Game.join(manager.participant(name), game.id + letter) for name, letter in [("mate", "b"), ("rival", "c")]
    )
    assert game.unit("commander")["x"] > 2048 > rival.unit("commander")["x"]
    assert 100 < distance(game.unit("commander"), mate.unit("commander")) < 1200
    mate.order({"type": "send_chat", "text": "go left", "to": "allies"})
    mate.client.begin_tool("game_wait", game=mate.id, seconds=600, until=[])
    waiting = game.client.begin_tool("game_wait", game=game.id, seconds=5, until=[], format="json")
    assert game.observe()["frame"] == rival.seen["frame"]
    rival.wait(5)
    game.note(json.loads(game.client.finish_tool(waiting)))
    assert [(said["from"], said["text"]) for said in game.events_of("message")] == [("ally", "go left")]
    assert not rival.events_of("message") and "Allies:" in game.text("game_observe")
    assert (game.seen["economy"]["metal"]["income"], rival.seen["economy"]["metal"]["income"]) == (6, 9)
    mate.order({"type": "resign"})
    assert (game.finish()["reason"], rival.finish()["outcome"]) == ("your ally resigned", "win")


def test_the_manager_enforces_the_rules(start):
    game = start(setup={"rules": {"standing_orders": False, "rewind": False}})
    assert all("no standing orders" in game.refusal(command) for command in OPENING) and game.order(MOVE)
    with pytest.raises(ToolError, match="rules allow no"):
        game.call("game_checkpoint")
    assert game.record()[0]["settings"]["setup"]["rules"]["rewind"] is False


def test_the_charged_clock_passes_thinking_time_before_orders_land(manager):
    host = Host(manager.stdio)
    game = Game.start(host.client, clock="charged", speed=10)
    began, frame, home = time.monotonic(), game.seen["frame"], game.unit("commander")
    # The thinking whose length is under test.
    time.sleep(1)
    assert game.observe()["frame"] == frame
    assert "pending" not in game.order(MOVE)
    landed = game.observe()["frame"]
    assert 300 <= landed - frame <= (time.monotonic() - began + 1) * 300 and distance(game.unit("commander"), home) < 5
    time.sleep(0.5)
    assert game.call("game_wait", seconds=1)["frame"] >= landed + 150 + 30


def test_an_opponent_is_named_with_its_handicap_as_on_the_ladder(start):
    game = start(opponent="sparring easy + 50 %")
    assert "50%" in game.text("game_observe", view="briefing")
    assert game.record()[0]["settings"]["setup"]["handicap"] == 50
    with pytest.raises(ToolError, match="not both"):
        start(opponent="Sparring Easy +50%", setup={"handicap": 25})
