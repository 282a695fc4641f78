"""What real MCP clients send, and need to be sent."""

import json
import urllib.request

import pytest

from harness import OPENING, Game
from harness.client import ToolError
from harness.host import Host


def tool_names(client):
    return [tool["name"] for tool in client.request("tools/list")["tools"]]


def test_blanks_and_nulls_are_left_out_unless_an_order_would_reach_further(manager):
    client = manager.stdio.initialize()
    assert not client.request("tools/call", {"name": "game_list", "arguments": None})["isError"]
    briefing = client.text("lobby_start_game", map="", opponent=" ", clock="", speed="")
    assert "against Sparring Easy. That is the default opponent" in briefing
    game = Game.join(client, "g1")
    assert "Metal" in game.text("game_observe", select="", view="")
    game.order({"type": "move", "units": "commander", "at": "centre", "queue": "", "mix": None, "task": ""})
    assert "`units` is blank" in game.refusal({"type": "produce", "units": "", "mix": [{"name": "raider"}]})
    assert "`name` is blank" in game.refusal({"type": "self_destruct", "units": {"name": ""}})


def test_a_byte_order_mark_and_a_stale_session_do_no_harm(launch):
    manager = launch(transports=["http"])
    manager.stdio.write("\ufeff")
    assert manager.stdio.initialize().server["serverInfo"]["name"] == "game-manager"
    params = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
    hello = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": params}).encode()
    headers = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}
    request = urllib.request.Request(f"http://{manager.addresses['http']}", hello, headers | {"Mcp-Session-Id": "old"})
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as answer:
        assert answer.headers["Mcp-Session-Id"] not in (None, "old")


def test_receipts_and_every_view_can_be_read_as_data(game):
    commander = game.unit("commander")["id"]
    built = game.order({"type": "build", "units": "commander", "build_def_name": "staticmex", "at": "base", "count": 2})
    spots = [{"x": spot["x"], "z": spot["z"]} for spot in game.seen["metal_spots"]]
    assert built["units"] == [commander] and len(built["sites"]) == 2
    assert all(
        any(abs(site["x"] - spot["x"]) + abs(site["z"] - spot["z"]) < 32 for spot in spots) for site in built["sites"]
    )
    game.order(*OPENING)
    orders = game.observe(view="orders")["orders"]
    assert orders["programmes"] == [
        {"factory": None, "mix": [{"name": "cloakraid", "weight": 1, "keep": 0, "squad": "main"}]}
    ]
    [builder] = orders["builders"]
    assert [job["job"] for job in builder["jobs"]] == ["build", "energy", "assist"]
    assert builder["unit"] == commander and builder["jobs"][0]["list"][0] == "factorycloak"
    assert "upgrade" in game.observe(view="abilities")["abilities"][0]["orders"]
    brief = game.call("game_wait", seconds=1, brief=True)
    assert brief["units"] == [] and brief["unit_counts"]["dyntrainer_strike_base"] == 1


def test_every_answer_has_the_structured_content_that_its_schema_promises(game):
    tools = {tool["name"]: tool for tool in game.client.request("tools/list")["tools"]}
    kinds = {dict: "object", list: "array", str: "string", bool: "boolean", int: "integer", float: "number"}
    apart = ("game_map", "game_command", "game_forecast")
    calls = [(name, {}) for name in tools if name.startswith(("game_", "wake_")) and name not in apart]
    for name, arguments in [
        ("game_command", {"commands": []}),
        ("game_forecast", {"units": "commander", "against": [{"name": "cloakraid", "count": 9}]}),
        ("lobby_start_game", {"setup": {"dry_run": True}}),
        *calls,
    ]:
        for form in ("json", "text"):
            result = game.client.request("tools/call", {"name": name, "arguments": arguments | {"format": form}})
            text, structured = result["content"][0]["text"], result["structuredContent"]
            assert structured == (json.loads(text) if text.startswith("{") else {"text": text}), name
            for field, value in structured.items():
                assert kinds.get(type(value), "null") in str(tools[name]["outputSchema"]["properties"][field]), (
                    name,
                    field,
                )


def test_the_help_is_a_tool_a_resource_and_part_of_the_play_prompt(manager):
    client = manager.stdio.initialize()
    manual = client.text("game_help")
    assert "A sound opening" in manual and "terraform" in manual
    uris = [resource["uri"] for resource in client.request("resources/list")["resources"]]
    texts = [client.request("resources/read", {"uri": uri})["contents"][0]["text"] for uri in uris]
    assert texts[0] == manual and "on_tick" in texts[1]
    assert [prompt["name"] for prompt in client.request("prompts/list")["prompts"]] == ["play"]
    [message] = client.request("prompts/get", {"name": "play", "arguments": {"opponent": "CAI", "map": ""}})["messages"]
    assert (
        'lobby_start_game with {"opponent":"CAI"}' in message["content"]["text"]
        and manual in message["content"]["text"]
    )


def test_the_lobbys_tools_are_listed_only_for_those_who_play_online(launch, serve_lobby):
    client = launch().stdio.initialize()
    assert [name for name in tool_names(client) if name.startswith("lobby_")] == ["lobby_start_game", "lobby_connect"]
    with pytest.raises(ToolError, match="call lobby_connect"):
        client.text("lobby_list_battles")
    client.text("lobby_connect", host="127.0.0.1", port=serve_lobby().port)
    client.take("notifications/tools/list_changed")
    assert "lobby_login" in tool_names(client)
    for prepared in (launch("--online"), launch(environment={"ZK_USERNAME": "someone"})):
        assert tool_names(prepared.stdio.initialize()) == tool_names(client)


def test_a_host_of_0_4_is_offered_its_own_hook_and_is_told_when_it_has_switched_the_channel_off(manager):
    host = Host(manager.stdio, "0.4")
    assert host.manifest["contextHooks"]["beforeInference"] is True
    host.client.notify("featureSets/update", {"disabled": list(host.manifest["featureSets"])})
    started = host.client.text("lobby_start_game")
    assert started.startswith("NOTE: your host has switched off") and "enabledFeatureSets" in started
    assert "Lockstep" in started and "NOTE" in host.client.text("wake_set_conditions")
    later = Host(manager.connect(), "0.6").manifest
    assert "contextHooks" not in later and "game.report" not in later["featureSets"]
