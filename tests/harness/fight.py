"""The practice game's set-piece fight."""


def fight(start, script):
    """Attack-moves into an equal army. Returns the enemy's share of all that was destroyed, and the record."""
    game = start(options={"scenario": "fight"})
    if script:
        game.text("game_script", name=script)
    game.order({"type": "fight", "units": "army", "at": "centre"})
    game.wait(16)
    game.order({"type": "fight", "units": "army", "at": "enemy_base"})
    sides = ("enemy_destroyed", "unit_destroyed")
    game.play_until(lambda: max(len(game.events_of(side)) for side in sides) >= 15 or game.seen["frame"] > 2400, 90, 2)
    game.call("game_stop")
    killed, lost = (sum(event["value"] for event in game.events_of(side)) for side in sides)
    return killed / (killed + lost), game.seen["record"]
