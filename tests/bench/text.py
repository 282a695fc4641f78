"""What a model has to read."""

import json

from harness import Game

from .common import Row


def fight_reports(manager):
    game = Game.start(manager.stdio, opponent="Seat", options={"army": 50})
    rival = Game.join(manager.participant("rival"), game.id + "b")
    for side in (game, rival):
        side.order({"type": "squad", "name": "alpha", "units": "cloakraid", "task": "attack", "at": "enemy_base"})
    rival.client.begin_tool("game_wait", game=rival.id, seconds=600, until=[])
    first = game.call("game_wait", seconds=120, until=["enemy_enter_los"])["frame"]
    characters = sum(len(game.text("game_wait", seconds=10, until=[])) for _ in range(6))
    events = Game.join(manager.participant("counter", "watch"), game.id).events
    events = [event for event in events if event["frame"] > first]
    as_json = len(json.dumps(events, separators=(",", ":")))
    yield Row("Characters in six reports of a 50-a-side fight", str(characters), "", characters, most=4000)
    baseline = f"{as_json} ({len(events)} events)"
    yield Row("Its events as JSON, against that text", str(characters), baseline, as_json / characters, least=50)
