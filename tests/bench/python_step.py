"""A step of the Gymnasium environment, against the same request on a socket whose answer is not even parsed."""

import json
import socket

from zero_k import Manager
from zero_k.gym import ZeroKEnv

from .common import compare, in_turn, timed

ROUNDS, STEPS = 30, 20
SETTINGS = {"game": "Practice", "opponent": "NullAI", "options": {"army": 30, "army_patrol": 1, "shuffle": "off"}}


def raw_stepper(address, params):
    host, port = address.rsplit(":", 1)
    link = socket.create_connection((host, int(port)))
    link.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    lines = link.makefile("rb")

    def request(method, params):
        message = json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params}).encode() + b"\n"
        return lambda: link.sendall(message) or lines.readline()

    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "raw", "version": "1"}}
    request("initialize", hello)()
    started = request("tools/call", {"name": "lobby_start_game", "arguments": SETTINGS | {"format": "json"}})()
    step = request("game/step", params | {"game": json.loads(started)["result"]["structuredContent"]["game"]})
    assert "result" in json.loads(step())
    return step


def milliseconds(step):
    return timed(lambda: [step() for _ in range(STEPS)])[1] * 1000 / STEPS


def step(manager):
    address = manager.addresses["tcp"]
    forms = {"text": ("", {}), "arrays": ([0] * 20, {"arrays": {"grid": 32, "units": 128}, "brief": True})}
    for observations, (action, params) in forms.items():
        with ZeroKEnv(observations=observations, step_seconds=1, **SETTINGS) as env:
            env._episodes._manager = Manager.connect(address)
            env.reset()
            ours, raw = (lambda action=action: env.step(action)), raw_stepper(address, params | {"seconds": 1})
            rounds = in_turn(ROUNDS, lambda ours=ours: milliseconds(ours), lambda raw=raw: milliseconds(raw))
        yield compare(f"A step of one game second from Python, with {observations}", rounds, "ms", most=1.2)
