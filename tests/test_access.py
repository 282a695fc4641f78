"""Only the owner gets in."""

import os
import socket
import subprocess

import pytest

from harness import Game
from harness.browser import Dashboard
from harness.lobby import NAME, PASSWORD
from lobby_server import LobbyServer

NOBODY = 65534
KNOCK = 'exec 3<>"/dev/tcp/$0/$1"; printf "%s\\r\\n\\r\\n" "$2" >&3; head -n 1 <&3'


def as_another_user(*command):
    """It takes root, or sudo without a password, to be somebody else."""
    switch = ["setpriv", f"--reuid={NOBODY}", f"--regid={NOBODY}", "--clear-groups"]
    sudo = ["sudo", "-n"] if os.geteuid() else []
    return subprocess.check_output([*sudo, *switch, *command], cwd="/", text=True, timeout=60)


@pytest.mark.parametrize("transport", ["tcp", "ws", "http"])
def test_another_user_of_the_machine_is_turned_away_unless_there_is_a_token_to_show(launch, transport):
    request = "{}" if transport == "tcp" else "GET / HTTP/1.1\r\nHost: 127.0.0.1"
    host, port = launch(transports=[transport]).addresses[transport].split(":")
    refusal = "only the user who started it" if transport == "tcp" else "403"
    assert refusal in as_another_user("bash", "-c", KNOCK, host, port, request)
    with socket.create_connection((host, int(port))) as link:
        link.sendall(f"{request}\r\n\r\n".encode())
        assert refusal not in link.makefile().readline()
    host, port = launch("--token=shared", transports=[transport]).addresses[transport].split(":")
    assert refusal not in as_another_user("bash", "-c", KNOCK, host, port, request)


def test_the_dashboards_link_does_not_carry_the_managers_token(launch):
    manager = launch("--dashboard=0", "--token=the-masters")
    board = Dashboard(manager.write_dir)
    Game.start(manager.stdio.initialize())
    assert "the-masters" not in board.announcement + str(board.post("links"))
    assert [board.request("api/state", token=token)[0] for token in (board.token, "the-masters", "x")] == [
        200,
        200,
        401,
    ]


def test_the_password_goes_to_the_configured_lobby_alone_and_rooms_are_locked(visit, serve_lobby, tmp_path):
    server = serve_lobby()
    lobby = visit(server)
    with LobbyServer(tmp_path / "another", []) as another:
        another.add_account(NAME, PASSWORD)
        lobby("connect", host="127.0.0.1", port=another.port)
        assert "the --lobby server, alone" in lobby.refusal("login") and not another.received
        lobby("disconnect")
    lobby("connect", host="127.0.0.1", port=server.port)
    lobby("login")
    assert lobby("open_battle")["room"]["locked"]
    [secret] = [fields["Header"]["Password"] for fields in lobby.sent("OpenBattle")]
    assert len(secret) >= 16 and not lobby.leaks(secret)
    lobby("leave_battle")
    assert not lobby("open_battle", public=True)["room"]["locked"]
