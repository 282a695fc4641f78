"""A program learns why a request failed without reading a sentence, and a user can send a useful log."""

import json

import pytest

from harness import Game, ToolError
from harness.agent import Agent
from harness.client import RpcError
from harness.lobby import PASSWORD


def kind_of(call, /, *arguments, **named):
    with pytest.raises(ToolError) as failure:
        call(*arguments, **named)
    return failure.value.kind


def test_a_failed_call_has_a_kind(manager, start):
    client = manager.stdio
    assert kind_of(client.text, "game_wait") == "not_found"
    assert kind_of(client.text, "lobby_start_game", speed="brisk") == "invalid"
    assert kind_of(client.text, "lobby_start_game", map="Atlantis") == "not_installed"
    assert kind_of(client.text, "lobby_matchmaker_join", queues=["1v1"]) == "forbidden"
    game = start()
    assert kind_of(game.text, "game_script", name="torn", source="local = 1") == "script"
    assert kind_of(manager.participant("guest", "watch").text, "game_stop") == "forbidden"

    game.text("game_checkpoint")
    manager.participant("other").text("game_rewind")
    assert kind_of(game.receipts) == "rewound"
    game.text("game_stop")
    assert kind_of(game.receipts) == "game_over"
    with pytest.raises(RpcError) as failure:
        client.request("seat/forfeit", {"game": "g9", "reason": "late"})
    assert failure.value.data["kind"] == "not_found"


def test_a_refused_command_has_a_kind_also_when_the_answer_is_text(game):
    commands = [
        {"type": "stop", "units": "commander"},
        {"type": "move", "units": "commander"},
        {"type": "stop", "units": {"squad": "nobody"}},
        {"type": "rearm", "units": "commander"},
        {"type": "dance"},
    ]
    kinds = [None, "invalid", "not_found", "impossible", "invalid"]
    assert [receipt.get("error_kind") for receipt in game.receipts(*commands)] == kinds
    answer = game.client.request("tools/call", {"name": "game_command", "arguments": {"commands": commands}})
    assert [receipt.get("error_kind") for receipt in answer["_meta"]["zk/receipts"]["receipts"]] == kinds


def test_the_manager_says_where_it_listens(launch):
    manager = launch(transports=("tcp", "http"))
    assert manager.stdio.initialize().request("manager/addresses") == {"ws": None, **manager.addresses}


def test_the_log_names_the_game_and_the_call_of_each_line(launch):
    manager = launch(environment={"RUST_LOG": "debug"})
    game = Game.start(manager.stdio.initialize("pilot"))
    game.refusal({"type": "dance"})
    game.order({"type": "resign"})
    game.finish()
    lines = (manager.write_dir / "game-manager.log").read_text().splitlines()

    def logged(*parts):
        return any(all(part in line for part in parts) for line in lines)

    assert logged("game{id=g1}", "launched") and logged("game{id=g1}", "over", "Loss"), lines
    assert logged('call{tool="game_command"', 'by="pilot"', "game{id=g1}", "dance"), lines


def test_no_secret_is_logged_at_any_level(serve_lobby, visit):
    token = "token-of-the-test"
    lobby = visit(serve_lobby(), RUST_LOG="trace")
    lobby("connect")
    lobby("login", password=PASSWORD)
    lobby("open_battle", password="room-secret")
    lobby.refusal("loginn", password=PASSWORD)
    lobby.manager.connect().initialize(experimental={"zk/token": {"token": token}}).text("game_list")
    assert "lobby_login" in (lobby.manager.write_dir / "game-manager.log").read_text()
    assert not lobby.leaks(PASSWORD, json.dumps(PASSWORD)[1:-1], "room-secret", token)


def test_the_agent_logs_only_when_asked(tmp_path):
    arguments = ("play", "--provider", "idle", "--time-limit-s", 2, "--dashboard", "off")
    assert "game{" not in Agent(tmp_path).run(*arguments)
    assert 'game{id="g2"}:call{tool="game_wait"}' in Agent(tmp_path, {"RUST_LOG": "debug"}).run(*arguments)
