"""Direct orders and their receipts."""

from harness import Game, distance


def beside(unit, dx=0, dz=0):
    return {"x": unit["x"] + dx, "z": unit["z"] + dz}


def build(name, place, **more):
    return {"type": "build", "units": "commander", "build_def_name": name, **place, **more}


def test_each_mistake_is_refused_with_its_cause_and_changes_nothing(game):
    commander = game.unit("commander")
    move = {"type": "move", "unit_id": commander["id"]}
    for command, cause in [
        ({"type": "move", "unit_id": 31999, "x": 1, "z": 1}, "is not one of your living units"),
        ({"type": "move", "unit_id": -1, "x": 1, "z": 1}, "is not one of your living units"),
        (move, "the position is missing"),
        ({**move, "x": 100, "y": 100}, "z is missing"),
        ({**move, "x": 1e9, "z": 5}, "off the map"),
        ({**move, "x": 1, "z": 1, "qeue": True}, "queue"),
        ({**move, "at": "moon"}, "unknown place"),
        (build("cloakraid", {"at": "base"}), "which is built by factorycloak"),
        (build("energysolr", {"at": "base"}), "nearest: energysolar"),
        ({"type": "build", "units": "commander", "at": "base"}, "`build_def_name` is missing"),
        ({"type": "attack", "units": "commander", "target_id": commander["id"]}, "is your own"),
        ({"type": "jump", "units": "commander", "at": "centre"}, "cannot jump"),
        ({"type": "morph", "units": "commander"}, "cannot morph"),
        ({"type": "set_fire_state", "units": "commander", "state": 3}, "0 (hold fire)"),
        ({"type": "stop", "units": "factory"}, "matches none"),
    ]:
        assert cause in game.refusal(command), command
    assert "you sent this before" in game.receipts(move)[0]["warnings"][0]
    game.wait(2)
    assert game.unit("commander") == commander


def test_buildings_snap_to_spots_and_keep_clear_of_each_other_and_the_exit(game):
    commander = game.unit("commander")
    game.order(build("factorycloak", beside(commander, 150, 150), facing="south"))
    factory = game.play_until(lambda: game.units("factory"), within_s=10)[0]
    assert game.seen["economy"]["metal"]["stock"] >= 250, "the first factory is free"
    game.order(
        build("staticmex", beside(commander), count=2),
        build("energysolar", beside(factory, dz=120), count=3, queue=True),
    )
    game.play_until(lambda: len(game.units("energysolar")) == 3, within_s=120, step=5)
    spots = [spot for spot in game.seen["metal_spots"] if spot["owner"] == "ours"]
    assert len(spots) == 2 and all(min(distance(mex, spot) for spot in spots) < 16 for mex in game.units("mex"))
    for solar in game.units("energysolar"):
        assert not (abs(solar["x"] - factory["x"]) < 64 and 0 < solar["z"] - factory["z"] < 220)
    energy = game.wait(2)["economy"]["energy"]
    assert (energy["storage"], energy["income"]) == (500, 14)
    assert not game.events_of("command_error")


def test_a_factory_takes_counts_a_rally_point_repeat_and_a_cleared_queue(game):
    game.order(build("factorycloak", beside(game.unit("commander"), 150, 150)))
    factory = game.play_until(lambda: game.units("factory"), within_s=10)[0]
    rally = beside(factory, 400, 300)
    make = {"type": "build", "unit_id": factory["id"], "build_def_name": "cloakraid"}
    game.order({"type": "rally", "units": "factory", **rally}, {**make, "queue": True}, {**make, "count": 2})
    game.wait(45)
    assert [distance(unit, rally) < 150 for unit in game.units("cloakraid", finished=False)] == [True] * 3
    assert game.events_of("unit_created")[-1]["builder_name"] == "factorycloak"
    game.order({"type": "repeat", "units": "factory", "on": True}, make)
    game.play_until(lambda: len(game.units("cloakraid")) == 5, within_s=40)
    game.order({"type": "clear_queue", "units": "factory"})
    game.wait(1)
    assert game.unit("factory")["idle"]


def test_jump_morph_switch_reclaim_and_self_destruct_take_effect(start):
    game = start(commander="dyntrainer_recon_base", options={"army": 2})
    landing = beside(game.unit("commander"), 350)
    game.order({"type": "jump", "units": "commander", **landing})
    game.play_until(lambda: distance(game.unit("commander"), landing) < 50, within_s=5)
    game.order(build("staticradar", landing), {"type": "set_priority", "units": "commander", "priority": "high"})
    radar = game.play_until(lambda: game.units("radar"), within_s=20)[0]
    game.order({"type": "set_active", "units": "radar", "on": False}, {"type": "morph", "units": "radar"})
    morphed = game.play_until(lambda: game.events_of("unit_morphed"), within_s=200, step=10)[0]
    assert (morphed["was"], morphed["unit_name"]) == (radar["id"], "staticheavyradar")
    first, second = (unit["id"] for unit in game.units("cloakraid"))
    game.order(
        {"type": "self_destruct", "unit_id": first}, {"type": "reclaim", "units": "commander", "target_id": second}
    )
    game.play_until(lambda: not game.units("cloakraid"), within_s=60)
    assert "is dead" in game.refusal({"type": "stop", "unit_id": first})


def test_an_order_that_the_game_drops_comes_back_as_an_error(launch, install):
    rule = "return { AllowCommand = function(_, _, _, id) return id ~= CMD.FIGHT end }"
    home = install("Pacifist", {"LuaRules/commands/friendly_fire.lua": rule})
    game = Game.start(launch("--spring-home", home).stdio.initialize(), game="Pacifist")
    fight = {"type": "fight", "units": "commander", "at": "centre"}
    game.order(fight)
    woken = game.call("game_wait", seconds=10, until=["command_error"])
    [error] = [event for event in woken["events"] if event["type"] == "command_error"]
    assert error["command"] == fight and "dropped" in error["error"]
    assert "failed before" in game.order(fight)["warnings"][0]


def test_queueing_behind_an_endless_order_warns(game):
    game.order({"type": "patrol", "units": "commander", "at": "centre"})
    assert (
        "never ends" in game.order({"type": "move", "units": "commander", "at": "base", "queue": True})["warnings"][0]
    )


def test_chat_is_never_a_console_command(game):
    lines = ["/quitforce", "/cheat 1", "x\n/quitforce", "é" * 100]
    game.order(*({"type": "send_chat", "text": line} for line in lines))
    assert game.wait(2)["status"] == "running"
    said = [event["text"] for event in game.events_of("message")]
    assert said == ["/quitforce", "/cheat 1", "x /quitforce", "é" * 60, "é" * 40]


def test_a_hidden_enemy_is_like_no_unit_and_a_seen_one_is_remembered(manager, start):
    game = start(opponent="Seat", options={"army": 1})
    other = manager.participant("other")
    hidden = other.json("game_observe", game=game.id + "b")["units"][0]["id"]
    other.begin_tool("game_wait", game=game.id + "b", seconds=3000, until=[])

    def answers(target):
        commands = [
            {"type": "attack", "units": "commander", "target_id": target},
            {"type": "move", "units": "commander", "at": target},
            {"type": "stop", "unit_id": target},
        ]
        return [game.refusal(command).replace(str(target), "N") for command in commands]

    assert answers(hidden) == answers(31999)
    assert not game.seen["enemies"]
    game.order({"type": "fight", "units": "cloakraid", "at": "enemy_base"})
    game.play_until(lambda: not game.units("cloakraid"), within_s=120)
    game.wait(5)
    assert not game.seen["enemies"] and game.seen["remembered_enemies"]
    assert {"enemy", "enemy_name", "pos"} <= game.events_of("enemy_enter_los")[0].keys()
    assert game.events_of("unit_destroyed")[0]["value"] == 65
