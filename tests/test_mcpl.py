"""Each game as a channel."""

import json

import jsonschema
import pytest

from harness import OPENING, ROOT, Game, RpcError
from harness.host import EVERYTHING, Host


def error_of(client, method, params=None):
    with pytest.raises(RpcError) as raised:
        client.request(method, params)
    return raised.value


def kinds(digest):
    return [event["type"] for event in digest["events"]]


def lockstep_game(host, **arguments):
    game = Game.start(host.client, clock="lockstep", **arguments)
    assert host.incoming()["woke"] == "start"
    return game


@pytest.mark.parametrize("version", ["0.5", "0.4"])
def test_a_host_wins_through_the_channel_alone(manager, version):
    host = Host(manager.stdio, version)
    schema = json.loads((ROOT / "spec/schemas/digest.json").read_text())
    host.client.text("lobby_start_game", opponent="NullAI", speed=60)
    first = host.incoming()
    assert "init" in kinds(first) and "game:digest" in first["tags"]
    commander = next(event["unit"] for event in first["events"] if event["type"] == "unit_finished")
    assert host.publish(first["channelId"], [{**OPENING[0], "units": commander}, *OPENING[1:]])["delivered"]
    while not (digest := host.incoming())["result"]:
        jsonschema.validate(digest, schema)
    assert digest["result"]["outcome"] == "win" and kinds(digest)[-1] == "release"
    assert host.client.take("channels/register") == {"channels": []}
    assert host.client.take("channels/changed")["added"][0]["id"] == first["channelId"]
    assert host.client.take("channels/changed")["removed"] == [first["channelId"]]


def test_a_plain_client_is_sent_nothing_of_mcpl(game):
    game.call("wake_set_conditions", timeout_s=1)
    game.wait(3)
    checkpoint = game.client.request("tools/call", {"name": "game_checkpoint"})
    assert "state" not in checkpoint and "experimental" not in game.client.server["capabilities"]
    assert not game.client.received
    assert error_of(game.client, "channels/list").code == -32601


def test_nothing_is_allowed_before_the_grant_and_a_reduction_holds_at_once(manager):
    host = Host(manager.stdio, grant=None)
    assert {name: s["rollback"] for name, s in host.manifest["featureSets"].items()} == {
        "lobby.games": False,
        "game.play": True,
        "game.report": False,
        "lobby.chat": False,
    }
    game = Game.start(host.client, clock="realtime", speed=10)
    denied = error_of(host.client, "channels/publish", {"channelId": game.id, "content": []})
    assert (denied.code, denied.data) == (-32002, {"capability": "channels.publish"})
    assert not host.client.received

    assert host.grant(EVERYTHING) == {"accepted": True}
    assert host.client.take("channels/register")["channels"][0]["direction"] == "bidirectional"
    assert host.incoming()["type"] == "digest"
    assert host.grant(["*", "channels.register", "channels.publish"])["mode"] == "degraded"
    sent = len(host.client.received)
    game.call("wake_set_conditions", timeout_s=1)
    game.wait(20)
    assert len(host.client.received) == sent
    host.grant(EVERYTHING, disabled=["game.play", "lobby.chat"])
    assert error_of(host.client, "channels/list").code == -32001


def test_the_harness_gets_feature_sets_as_a_list(manager):
    sets = Host(manager.stdio, "0.4", name="mcpl-harness-web").manifest["featureSets"]
    assert [entry["name"] for entry in sets] == ["lobby.games", "game.play", "game.report", "lobby.chat"]


def test_publishing_keeps_order_reports_failures_and_keeps_prose_out_of_chat(manager):
    host = Host(manager.stdio)
    game = lockstep_game(host)
    assert not host.publish(game.id, "I think I will build a factory.")["delivered"]
    for number in range(200):
        text = json.dumps({"type": "send_chat", "text": str(number)})
        host.client.notify("channels/publish", {"channelId": game.id, "content": [{"type": "text", "text": text}]})
    bad = {"type": "move", "unit_id": 31999, "x": 1, "z": 1}
    host.publish(game.id, bad)
    error = host.incoming()
    assert (error["type"], error["command"], error["tags"]) == ("command_error", bad, ["game:command_error"])
    game.wait(3)
    assert [event["text"] for event in game.events_of("message")] == [str(number) for number in range(200)]
    assert error_of(host.client, "channels/publish", {"channelId": "g99", "content": []}).code == -32023


def test_sleeping_lets_lockstep_run_to_one_digest_and_raw_streams_every_update(manager):
    host = Host(manager.stdio)
    game = lockstep_game(host)
    host.publish(game.id, {"type": "build", "units": "commander", "build_def_name": "staticmex", "at": "base"})
    game.call("wake_set_conditions", events=["unit_created"], timeout_s=300)
    assert host.incoming()["woke"] == "unit_created"
    game.call("wake_set_conditions", events=[], timeout_s=30)
    digest = host.incoming()
    assert digest["woke"] == "time" and "unit_finished" in kinds(digest) and "update" not in kinds(digest)
    assert game.observe()["frame"] == digest["frame"] and not host.client.unread("channels/incoming")

    [injection] = host.client.request("context/beforeInference")["contextInjections"]
    assert injection["content"][0]["text"] == game.text("game_observe")

    game.call("wake_set_conditions", raw=True, timeout_s=5)
    second = digest["frame"] // 30
    updates = [host.incoming_until(lambda event: event["type"] == "update")["frame"] for _ in range(5)]
    assert updates == [30 * (second + step) for step in range(1, 6)]


def test_a_match_that_comes_while_the_host_thinks_is_kept_for_the_next_wake(manager):
    host = Host(manager.stdio)
    game = Game.start(host.client, speed=10)
    game.call("wake_set_conditions", events=["unit_finished"], timeout_s=1, once=True)
    host.incoming_until(lambda digest: digest["woke"] == "time")
    watcher = Game.join(manager.participant("watcher", "watch"), game.id)
    host.publish(game.id, {"type": "build", "units": "commander", "build_def_name": "staticmex", "at": "base"})
    watcher.play_until(lambda: watcher.units("mex"), within_s=60)
    assert not host.client.unread("channels/incoming")
    game.call("wake_set_conditions", timeout_s=3000)
    assert host.incoming()["woke"] == "unit_finished"


def test_anothers_game_is_pushed_listed_opened_and_closed(manager):
    host = Host(manager.stdio)
    assert error_of(host.client, "channels/open", {"type": "game", "address": {}}).code == -32024
    game = Game.start(manager.participant("other"), clock="realtime", speed=20)
    assert host.client.take("push/event")["tags"] == ["lobby:game_started"]
    [channel] = host.client.request("channels/list")["channels"]
    opened = host.client.request("channels/open", {"type": channel["type"], "address": channel["address"]})
    assert opened["channel"]["id"] == host.incoming()["channelId"] == game.id
    assert host.client.request("channels/close", {"channelId": game.id}) == {"closed": True}
    game.order({"type": "resign"})
    assert "loss" in host.client.take("push/event")["payload"]["content"][0]["text"]


def test_state_checkpoints_form_a_tree_and_roll_back(manager):
    host = Host(manager.stdio)
    game = lockstep_game(host)

    def checkpoint():
        return host.client.request("tools/call", {"name": "game_checkpoint"})["state"]

    def roll_back(to, feature_set="game.play"):
        return "state/rollback", {"featureSet": feature_set, "checkpoint": to}

    root = checkpoint()
    game.wait(60)
    assert root["parent"] is None and checkpoint()["parent"] == root["checkpoint"]
    assert error_of(host.client, *roll_back("g1-c99")).code == -32005
    assert error_of(host.client, *roll_back(root["checkpoint"], "nothing")).code == -32003
    assert host.client.request(*roll_back(root["checkpoint"]))["success"]
    assert game.observe()["frame"] < 6 + 30 and checkpoint()["parent"] == root["checkpoint"]


def test_claude_code_is_woken_only_if_asked_for(launch):
    client = launch("--claude-channel").stdio.initialize()
    assert client.server["capabilities"]["experimental"] == {"claude/channel": {}}
    Game.start(client).call("wake_set_conditions", events=[], timeout_s=10)
    note = client.take("notifications/claude/channel")
    assert note["meta"] == {"game": "g1", "woke": "time"} and "Game g1 at 0:10" in note["content"]
