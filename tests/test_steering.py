"""The dashboard's API, with a plain MCP client as the player."""

import json
import socket

import pytest
from websockets.exceptions import InvalidStatus

from harness import OPENING, Game, ToolError, until
from harness.browser import Dashboard

MEX = {"type": "build", "units": "commander", "build_def_name": "staticmex", "at": "base"}
GETS = ["state", "export", "games"]
POSTS = [
    "agent/start",
    "agent/stop",
    "directive",
    "discuss",
    "order",
    "checkpoint",
    "rewind",
    "supervision",
    "approval",
    "links",
    "hand-back",
    "start",
    "go-on",
    "delete",
    "unfog",
]


@pytest.fixture
def manager(launch):
    return launch("--dashboard=0")


@pytest.fixture
def board(manager):
    return Dashboard(manager.write_dir)


def next_of(link, kind):
    return next(message for raw in link if isinstance(raw, str) and (message := json.loads(raw))["type"] == kind)


def test_the_token_guards_every_route_and_a_watcher_can_only_watch(board, game, manager):
    for route, body in [*((f"api/{route}", None) for route in GETS), *((f"api/{route}", {}) for route in POSTS)]:
        assert board.request(route, body, token="wrong")[0] == 401
        assert board.request(route, body, Origin="http://page.example")[0] == 403
        assert board.request(route, body, Host="page.example")[0] == 403
        assert board.request(route, body, token=board.watch_token)[0] == (200 if body is None else 403)
    assert board.request("", Host="page.example")[0] == 403 and board.token not in board.request("", token="")[1]
    for token, options in [("wrong", {}), (board.token, {"origin": "http://page.example"})]:
        with pytest.raises(InvalidStatus):
            board.socket(token, **options)
    game.call("game_stop")
    game.finish()
    with board.socket(board.watch_token) as link:
        link.send(json.dumps({"type": "control", "action": "pause"}))
        assert "only watch" in next_of(link, "error")["error"]
        link.send(json.dumps({"type": "watch", "game": "g1"}))
        record = next(raw for raw in link if isinstance(raw, bytes)).decode()
    assert '"kind":"result"' in record and str(manager.write_dir) not in record


def test_a_lan_address_gets_a_code_for_the_phone(launch, tmp_path):
    launch("--dashboard=0.0.0.0:0")
    announcement = Dashboard(tmp_path / "w").announcement
    assert "0.0.0.0" not in announcement and ("█" in announcement) == ("127.0.0.1" not in announcement)


def test_a_directive_wakes_a_client_and_stays_until_replaced(board, start):
    board.post("directive", content="expand first")
    game = start()
    assert "DIRECTIVE from your user, in force until replaced: expand first" in game.text("game_wait", seconds=1)
    checkpoint = board.post("checkpoint", label="mine")["checkpoint"]
    board.post("agent/pause")
    assert "the user has paused" in game.refusal({"type": "unpause"})
    waiting = game.client.begin_tool("game_wait", seconds=600, until=[])
    with board.socket(board.token) as link:
        link.send(json.dumps({"type": "command", "content": "attack\nthe north"}))
        assert (
            "woke: directive\nDIRECTIVE from your user, in force until replaced: attack the north"
            in game.client.finish_tool(waiting)
        )
        link.send(json.dumps({"type": "control", "action": "resume"}))
        assert game.wait(2)["directive"] == "attack the north"
    board.post("rewind", checkpoint=checkpoint)
    board.post("discuss", content="why no factory?")
    text = game.text("game_wait")
    assert "attack the north" in text and "QUESTION from your user" in text and "rewound" in text
    board.post("directive", content=" ")
    assert "DIRECTIVE" not in game.text("game_wait") and board.game()["directive"] is None
    assert "over 1000" in board.request("api/directive", {"content": "x" * 1001})[1]
    board.post("agent/stop")
    assert game.finish()["reason"].startswith("stopped from the dashboard")


def test_an_adviser_cannot_order_and_the_person_can(board, start):
    game = start(supervision="advise", clock="lockstep")
    [advice, talk] = game.receipts(MEX, {"type": "send_chat", "text": "take that mex"})
    assert (advice["ok"], advice["advice"], talk["ok"]) == (False, True, True)
    assert game.refusal({"type": "resign"}) and not game.wait(20)["result"] and not game.units("mex", finished=False)
    with pytest.raises(ToolError, match="only they may"):
        game.call("game_stop")
    assert board.post("order", commands=[MEX])["receipts"][0]["ok"]
    game.play_until(lambda: game.units("mex"), within_s=30)


def test_each_batch_waits_for_a_yes(board, game):
    board.post("supervision", supervision="approve")
    frame = game.seen["frame"]
    assert [receipt.get("pending") for receipt in game.receipts(*OPENING, {"type": "dance"})] == [
        True,
        True,
        True,
        None,
    ]
    game.order(MEX)
    waiting = game.client.begin_tool("game_wait", seconds=60, until=["command_error"], format="json")
    until(lambda: len(board.game()["approvals"]) == 2, "both batches")
    first, second = board.game()["approvals"]
    board.post("approval", id=second["id"], approve=True)
    assert board.game()["frame"] == frame
    board.post("approval", id=first["id"], approve=False)
    assert "declined" in json.dumps(json.loads(game.client.finish_tool(waiting))["events"])
    game.play_until(lambda: game.units("mex"), within_s=30)
    assert not game.units("factory", finished=False)


def test_a_browser_that_reads_nothing_holds_up_no_game(board, manager):
    game = Game.start(manager.stdio.initialize(), options={"army": 300})
    host, port = board.site.split("/")[2].split(":")
    raw = socket.socket()
    raw.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
    raw.connect((host, int(port)))
    with board.socket(board.token, sock=raw, max_queue=1, close_timeout=0) as link:
        for _ in range(60):
            link.send(json.dumps({"type": "watch", "game": game.id}))
        assert game.wait(120)["status"] == "running" and board.game()["frame"] == game.seen["frame"]
