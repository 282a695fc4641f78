"""What must not get through: hidden enemies to a seat, and a local game to the network."""

import ipaddress
import re
import subprocess

import pytest

from harness import Game, ToolError, program
from harness.manager import private_environment

VIEWS = ["summary", "units", "enemies", "economy", "spots", "orders", "briefing"]
SPY = """function on_event(e) state.events = (state.events or 0) + 1 end
function on_tick() note(#enemies(), #remembered(), #spots("enemy"), game.enemy_base.x) end"""


def play(ours, theirs, frame):
    """Lockstep moves only while both seats wait."""
    while (left := frame - ours.observe()["frame"]) > 0:
        other = theirs.client.begin_tool("game_wait", game=theirs.id, seconds=left / 30, until=[])
        ours.note(ours.call("game_wait", seconds=left / 30, until=[]))
        theirs.client.finish_tool(other)


def all_that_is_shown(game, hidden):
    """Every way to look, and the answers to orders that name what is hidden."""
    probes = [
        {"type": "build", "units": "commander", "build_def_name": "staticmex", "x": hidden[0]["x"], "z": hidden[0]["z"]}
    ]
    for unit in hidden:
        probes += [
            {"type": "attack", "units": "commander", "target_id": unit["id"]},
            {"type": "reclaim", "units": "commander", "target_id": unit["id"]},
            {"type": "guard", "units": "commander", "guard_id": unit["id"]},
            {"type": "move", "units": "commander", "at": unit["id"]},
            {"type": "stop", "unit_id": unit["id"]},
            {
                "type": "build",
                "units": "commander",
                "build_def_name": "energysolar",
                "at": [unit["x"], unit["z"]],
                "queue": True,
            },
        ]
    shown = {view: game.text("game_observe", view=view) for view in VIEWS}
    shown["json"] = game.observe() | {"events": None, "rewinds": None}
    shown["picture"] = game.client.request("tools/call", {"name": "game_map", "arguments": {"game": game.id}})
    shown["map"], shown["catalog"] = game.call("game_map"), game.call("game_catalog", name="all")
    shown["zoomed"] = game.call("game_map", at="enemy_base", radius=800)
    shown["forecast"] = game.call("game_forecast", units="army", against=[{"name": "cloakriot", "count": 2}])
    with pytest.raises(ToolError) as unknown:
        game.call("game_forecast", units="army", against="enemy_base")
    shown["unknown"] = str(unknown.value)
    shown["script"] = game.call("game_script")["scripts"]
    shown["receipts"] = game.receipts(*probes)
    return shown


def test_nothing_a_seat_is_shown_depends_on_what_is_hidden_from_it(manager, start):
    """Two branches from one checkpoint. Out of sight, the enemy builds and loses a unit in one of them."""
    first = start(opponent="Seat", options={"army": 3})
    first.text("game_script", name="spy", source=SPY)
    first.call("game_checkpoint")
    rival, branches, hidden = manager.participant("rival"), [], None
    for is_busy in (True, False):
        ours = Game(first.client, first.call("game_rewind"))
        theirs = Game.join(rival, "g1b")
        theirs.receipts()
        play(ours, theirs, 150)
        ours.events.clear()
        if is_busy:
            doomed = theirs.unit("raider")
            buildings = [
                {"name": "staticmex"},
                {"name": "factorycloak"},
                {"name": "energysolar"},
                {"name": "staticradar"},
            ]
            theirs.order(
                {"type": "job", "units": "commander", "jobs": [{"job": "build", "list": buildings}]},
                {"type": "self_destruct", "unit_id": doomed["id"]},
                {"type": "send_chat", "text": "our secret", "to": "allies"},
            )
        play(ours, theirs, 2400)
        if is_busy:
            theirs.observe()
            hidden = [theirs.unit("mex"), *theirs.seen["units"], doomed]
            assert theirs.units("factory") and theirs.units("radar") and len(theirs.units("raider")) == 2
        shown = all_that_is_shown(ours, hidden)
        play(ours, theirs, 2460)
        branches.append(shown | {"events": ours.events, "afterwards": ours.text("game_observe", view="units")})
    for way in branches[0]:
        assert branches[0][way] == branches[1][way], way


@pytest.mark.parametrize("write_dir", ["plain", "l'autre"])
def test_a_local_game_opens_no_connection_beyond_loopback(tmp_path, write_dir):
    calls = "trace=connect,bind,sendto,sendmsg,sendmmsg,execve"
    command = ["strace", "-f", "--seccomp-bpf", "-qq", "-s0", "-e", calls, "-o", "trace", program("zk-agent")]
    arguments = ["--time-limit-s=90", "--opponent=Sparring Easy", "--autosave-s=30", "--write-dir", write_dir]
    played = subprocess.run(
        [*command, *arguments], cwd=tmp_path, env=private_environment(tmp_path), capture_output=True
    )
    trace = (tmp_path / "trace").read_text()
    assert b"Result: draw" in played.stdout and "spring-headless" in trace
    # The engine's end of the autohost link binds to no address, and is then connected to one peer alone.
    trace = re.sub(r'(?m)^(\d+) +bind\((\d+),.*htons\(0\).*"0\.0\.0\.0".*\n(?=(?:.*\n)*?\1 +connect\(\2,)', "", trace)
    addresses = set(re.findall(r'(?:inet_addr\(|inet_pton\(AF_INET6, )"([^"]+)"', trace))
    assert addresses and all(ipaddress.ip_address(address).is_loopback for address in addresses), addresses
    # A resolver on loopback would pass a name on.
    assert "htons(53)" not in trace
