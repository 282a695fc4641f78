"""What others are shown is what is known to be safe."""

import json

import pytest

from harness import OPENING, Game, until
from harness.browser import carried_by
from harness.manager import run

WITHHELD = {
    "header.settings.options",
    "player.participants",
    "proposal.rights",
    "proposal.is_bound",
    "branch.stamp",
    "agent.report.game",
    "agent.report.reasoning",
    "agent.report.endpoint",
    "agent.report.answered_as",
    "agent.report.fingerprint",
    "agent.report.preamble",
    "result.replay",
}


def missing(whole, shown, place):
    if isinstance(whole, list):
        return {name for pair in zip(whole, shown, strict=True) for name in missing(*pair, place)}
    if not isinstance(whole, dict):
        return set()
    inner = (missing(whole[key], shown[key], f"{place}.{key}") if key in shown else {f"{place}.{key}"} for key in whole)
    return set().union(*inner)


@pytest.fixture
def told(watched, tmp_path):
    """A finished game with every kind of line, and with this machine's path wherever a client can write one."""
    path = f"{tmp_path}/notes.txt"
    game = watched.start(opponent="Sparring Easy", options={"army": 8}, setup={"players": [path]})
    game.order(
        *OPENING, {"type": "post", "text": path}, {"type": "squad", "name": "raid", "units": "army", "task": "sweep"}
    )
    game.refusal({"type": "move", path: path})
    game.call("game_script", name="idle", source=f"-- {path}\nfunction on_tick() end")
    game.call("game_checkpoint", label=path[-70:])
    game.text("game_wait", seconds=150, until=[])
    report = {
        **dict.fromkeys(["model", "prompt", "answered_as", "fingerprint"], f"`{path}`"),
        "text": f"<think>A private draft.</think> See {path}",
        "reasoning": "A private thought.",
        "endpoint": "http://gpu.private:8000/v1",
        "preamble": {"instructions": "A private prompt."},
        "calls": [{"tool": path, "arguments": path, "result": "http://gpu.private:8000/v1 is down"}],
    }
    game.client.request("agent/report", report)
    game.rewind()
    watched.board.post("directive", content=path)
    watched.board.post("supervision", supervision="approve")
    for _ in range(2):
        game.order({"type": "move", "units": "commander", "at": "base"}, {"type": "post", "text": path})
    watched.board.post("approval", id=1, approve=False, reason=path)
    return game


def assert_private_things_are_not_in(text, tmp_path):
    assert "[path]" in text and not any(secret in text for secret in (str(tmp_path), "private"))


def test_a_page_for_others_lacks_exactly_what_is_meant_to_be_withheld(told, watched, tmp_path):
    watched.board.post("agent/stop")
    told.finish()
    pages = []
    for flags in (("--private",), ()):
        run("replay", told.seen["record"], "--out", tmp_path / "page.html", *flags)
        pages.append(carried_by((tmp_path / "page.html").read_text()))
    assert_private_things_are_not_in(pages[1], tmp_path)
    assert "A private thought." in pages[0] and carried_by(watched.board.request("api/export")[1]) == pages[1]
    pairs = zip(*(map(json.loads, page.splitlines()) for page in pages), strict=True)
    lacking = {name for whole, shown in pairs for name in missing(whole, shown, whole["kind"])}
    assert {name for name in lacking if not name.startswith("order.command.")} == WITHHELD


def test_a_watcher_is_shown_no_more_than_a_page_for_others(told, watched, tmp_path):
    board = watched.board
    agent = watched.connect().initialize(experimental={"zk/agent": {"state": "running"}})
    agent.request("agent/report", {"kind": "partial", "text": "A private thought."})
    until(lambda: board.state()["agents"][0]["thinking"], "the thought")
    for route in ("api/state", "api/games"):
        assert_private_things_are_not_in(shown := board.request(route, token=board.watch_token)[1], tmp_path)
        lacking = missing(json.loads(board.request(route)[1]), json.loads(shown), "")
        assert lacking == ({".agents.thinking"} if route == "api/state" else {".unreadable"})
    with board.socket(board.watch_token, max_size=None) as link:
        link.send(json.dumps({"type": "watch", "game": told.id}))
        heard = ""
        while '"caught_up"' not in heard:
            heard += message if isinstance(message := link.recv(), str) else message.decode()
    assert_private_things_are_not_in(heard, tmp_path)
    assert '"kind":"agent"' in heard


def test_the_chat_of_others_is_in_no_field_of_ours(manager, start, tmp_path):
    game = start(opponent="Seat")
    rival = Game.join(manager.participant("rival"), "g1b")
    rival.client.begin_tool("game_wait", game="g1b", seconds=600, until=[])
    game.order({"type": "stop", "units": "all"})
    rival.order({"type": "send_chat", "text": "cloakraid"}, {"type": "send_chat", "text": "my door code is 1234"})
    game.wait(2)
    game.order({"type": "post", "text": "They said my door code is 1234."})
    game.call("game_stop")
    run("replay", game.seen["record"], "--out", tmp_path / "page.html")
    shared = carried_by((tmp_path / "page.html").read_text())
    assert "door code" not in shared and '"name":"cloakraid"' in shared
