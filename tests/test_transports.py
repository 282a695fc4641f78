"""TCP, WebSocket, HTTP and the command line, and who is let in."""

import contextlib
import http.client
import json
import shutil
import socket
import subprocess

import pytest
import websockets
from websockets.sync.client import connect

from harness import Client, Game, RpcError, program, until
from harness.host import Host

DOORS = ("tcp", "ws", "http")


def websocket(manager, query="", **options):
    link = connect(f"ws://{manager.addresses['ws']}/{query}", proxy=None, **options).__enter__()

    def frames():
        with contextlib.suppress(websockets.ConnectionClosed):
            yield from link

    def send(line):
        try:
            link.send(line)
        except websockets.ConnectionClosed as closed:
            raise BrokenPipeError from closed

    return Client(frames(), send, link.close)


def http_status(manager, **headers):
    params = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "t", "version": "1"}}
    body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": params})
    link = http.client.HTTPConnection(manager.addresses["http"])
    usual = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}
    link.request("POST", "/mcp", body, usual | headers)
    return link.getresponse().status


def call(manager, *arguments):
    command = [program("game-manager"), "call", *arguments, "--connect", manager.addresses["tcp"]]
    return subprocess.run(command, capture_output=True, text=True)


def test_a_shell_plays_with_a_copy_of_the_binary_and_keeps_its_place_between_calls(launch, tmp_path):
    manager = launch(binary=shutil.copy(program("game-manager"), tmp_path / "copy"))
    assert "Practice (a small practice game, not Zero-K)" in call(manager, "lobby_start_game").stdout
    mex = '[{"type":"build","units":"commander","build_def_name":"staticmex","at":"base"}]'
    assert call(manager, "game_command", mex).stdout.startswith("1 ok commander")
    wait = ("game_wait", '{"seconds":"20","until":[]}')
    assert "Finished: 1 staticmex" in call(manager, *wait).stdout
    assert "Finished" not in call(manager, *wait).stdout
    assert "Finished: 1 staticmex" in call(manager, "game_observe", "--as", "late").stdout
    failed = call(manager, "game_wiat")
    assert failed.returncode == 1 and "nearest: game_wait" in failed.stdout


@pytest.mark.parametrize("transport", ["tcp", "ws"])
def test_a_host_drops_comes_back_and_finds_its_game(launch, transport):
    manager = launch(transports=DOORS)

    def arrive():
        client = manager.connect() if transport == "tcp" else websocket(manager)
        return Host(client, participant="regular")

    host = arrive()
    game = Game.start(host.client, speed=10)
    game.order({"type": "build", "units": "commander", "build_def_name": "staticmex", "at": "base"})
    host.client.close()
    watcher = Game.join(manager.participant("watcher", "watch"), game.id)
    watcher.play_until(lambda: watcher.units("mex"), within_s=60)
    host = arrive()
    assert host.client.take("channels/register")["channels"][0]["initiallyOpen"]
    assert "Finished: 1 staticmex" in host.incoming()["report"]


@pytest.mark.parametrize("transport", ["stdio", "tcp", "ws"])
def test_a_bad_message_gets_an_error_and_the_connection_lives(launch, transport):
    manager = launch(transports=DOORS)
    client = {"stdio": lambda: manager.stdio, "tcp": manager.connect, "ws": lambda: websocket(manager)}[transport]()
    client.initialize()
    for line, code in [("{nonsense", -32700), ("[" * 1000, -32700), ('"' + "x" * (5 << 20), -32600), ("[1]", -32600)]:
        client.write(line + "\n")
        assert client.take(None)["error"]["code"] == code
    client.write(json.dumps({"method": "ping", "params": {"id": 1, "x": "x" * (9 << 20)}, "id": 99}) + "\n")
    with pytest.raises(RpcError, match="at most 4194304 bytes"):
        client.finish(99)
    assert client.json("game_list")["installed"]["games"][0]["name"] == "Practice"


def test_a_client_that_never_reads_stalls_nobody(manager):
    game = Game.start(manager.stdio.initialize(), clock="realtime", speed=20)
    host, port = manager.addresses["tcp"].split(":")
    with socket.create_connection((host, int(port))) as deaf:
        hello = {"protocolVersion": "2024-11-05", "clientInfo": {"name": "deaf", "version": "1"}}
        messages = [
            {
                "id": 0,
                "method": "initialize",
                "params": hello | {"capabilities": {"experimental": {"mcpl": {"version": "0.4"}}}},
            },
            {"method": "notifications/initialized"},
            {"id": 1, "method": "channels/open", "params": {"channelId": game.id}},
            *({"id": number, "method": "tools/list"} for number in range(2, 3000)),
        ]
        deaf.sendall("".join(json.dumps({"jsonrpc": "2.0", **message}) + "\n" for message in messages).encode())
        before = game.observe()["frame"]
        assert game.wait(60)["frame"] >= before + 1800
        assert manager.connect().initialize().json("game_list")["games"][0]["status"] == "running"


def test_another_origin_is_refused(launch):
    manager = launch(transports=DOORS)
    assert http_status(manager) == 200
    assert http_status(manager, Origin="https://page.example") == http_status(manager, Host="page.example") == 403
    with pytest.raises(websockets.InvalidStatus, match="403"):
        websocket(manager, origin="https://page.example")
    posted = manager.connect()
    posted.write('POST / HTTP/1.1\r\n\r\n{"jsonrpc":"2.0","id":1,"method":"ping"}\n')
    until(lambda: posted.closed, "the connection to close")
    assert not posted.received


def test_a_token_guards_every_door_and_reaches_no_log(launch):
    manager = launch("--token", "open sesame", transports=DOORS)
    assert (http_status(manager), http_status(manager, Authorization="Bearer open sesame")) == (401, 200)
    with pytest.raises(websockets.InvalidStatus, match="401"):
        websocket(manager, "?token=wrong")
    assert websocket(manager, "?token=open%20sesame").initialize().json("game_list")["games"] == []
    with pytest.raises(RpcError, match="token is missing or wrong"):
        manager.connect().initialize()
    assert call(manager, "game_list").returncode == 2
    assert call(manager, "game_list", "--token", "open sesame").returncode == 0
    assert "sesame" not in (manager.write_dir / "game-manager.log").read_text()


@pytest.mark.parametrize("transport", DOORS)
def test_an_address_beyond_loopback_needs_a_token(tmp_path, transport):
    command = [program("game-manager"), "--write-dir", tmp_path, f"--{transport}", "0.0.0.0:0"]
    refused = subprocess.run(command, capture_output=True, text=True, timeout=60, env={})
    assert refused.returncode == 2 and "needs --token" in refused.stderr
