"""The practice game's set-piece fight."""


def fight(start, script):
    """Gathers, and attack-moves into an equal army. Returns the enemy's share of the losses, and the record."""
    game = start(options={"scenario": "fight"})
    if script:
        game.text("game_script", name=script)
    home, away = game.seen["base"], game.seen["enemy_base"]
    meeting = {axis: home[axis] + (away[axis] - home[axis]) * 0.3 for axis in "xz"}
    game.order({"type": "move", "units": "army", **meeting})
    game.wait(22)
    game.order({"type": "fight", "units": "army", "at": "centre"})
    sides = ("enemy_destroyed", "unit_destroyed")
    game.play_until(lambda: max(len(game.events_of(side)) for side in sides) >= 15 or game.seen["frame"] > 2400, 90, 2)
    totals = game.call("game_stop")["totals"]
    return totals["killed"] / (totals["killed"] + totals["lost"]), game.seen["record"]
