"""What only a real Zero-K has. `make test-zero-k` runs these; `make test` does not."""

from harness import Game
from harness.agent import Agent
from harness.game import distance
from harness.stage import INSTALL, ours, theirs


def catalog(game):
    return {kind["name"]: kind for kind in game.call("game_catalog", name="all")["units"]}


def test_every_factory_makes_each_of_its_units_and_each_has_a_role(staged):
    kinds = catalog(staged())
    assert [name for name, kind in kinds.items() if kind["role"] == "other"] == []
    on_land = [name for name in kinds if name.startswith("factory") and name != "factoryship"]
    sites = [(1300 + 330 * index, 200) for index in range(5)] + [(200, 1300 + 330 * index) for index in range(6)]
    game = staged(
        *(ours(name, *site) for name, site in zip(on_land, sites, strict=False)),
        ours("factoryship", 1900, 1900),
        ours("striderhub", 850, 850),
        ours("striderhub", 2300, 2300),
        ours("staticmissilesilo", 900, 200),
        haste=40,
    )
    wanted = set()
    for maker in game.units("factory") + game.units("staticmissilesilo"):
        for name in kinds[maker["name"]]["builds"]:
            is_afloat = kinds[name]["movement"] in ("ship", "submarine")
            if maker["name"] != "striderhub" or is_afloat == (maker["x"] > 2000):
                game.order({"type": "build", "units": maker["id"], "build_def_name": name, "queue": True})
                wanted.add(name)

    def missing():
        return wanted - {event["unit_name"] for event in game.events_of("unit_finished")}

    while missing() and game.seen["frame"] < 30 * 600:
        game.wait(10)
    assert not missing() and len(wanted) > 100


def test_plates_grid_power_and_resurrection(staged):
    game = staged(
        ours("factorycloak", 1500, 400),
        ours("cloakcon", 900, 700, count=2),
        ours("energyfusion", 500, 1200),
        ours("turretheavy", 600, 2200),
        ours("athena", 2400, 500),
        ours("cloakriot", 400, 3500),
        ours("cloakraid", 2600, 400),
        theirs("shieldcon", 2600, 550),
        haste=10,
    )
    first, second = (unit["id"] for unit in game.units("cloakcon"))
    assert "and you have none" in game.refusal({"type": "build", "units": first, "build_def_name": "plateveh"})
    game.order(
        {"type": "build", "units": first, "build_def_name": "platecloak"},
        {"type": "job", "units": second, "jobs": ["grid"]},
        {"type": "self_destruct", "units": "cloakriot"},
    )
    game.play_until(lambda: game.warned("no_power") and game.units("platecloak"), 60)
    assert distance(game.unit("platecloak"), game.unit("factorycloak")) < 420
    assert "states" not in game.unit("platecloak")
    game.play_until(lambda: "states" not in game.unit("turretheavy"), 240, step=5)
    game.play_until(lambda: not game.units("cloakriot") and game.killed("shieldcon"), 30)
    game.order({"type": "resurrect", "units": "athena", "x": 2600, "z": 550})
    game.play_until(lambda: game.units("shieldcon"), 60)


def test_commands_that_units_list(staged):
    game = staged(
        ours("amphtele", 900, 900),
        ours("cloakjammer", 1500, 400),
        ours("cloakraid", 1560, 400),
        ours("vehraid", 400, 1300),
        ours("cloakriot", 2400, 600),
        theirs("vehcapture", 2800, 900, second=45, to=(2400, 600)),
        setup={"allies": ["NullAI"]},
    )
    game.order({"type": "set_fire_state", "units": "cloakriot", "state": 0})
    game.order({"type": "cloak", "units": "cloakjammer", "on": True, "area": True})
    game.play_until(lambda: "cloaked" in game.unit("cloakraid").get("states", []), 20)
    game.order({"type": "cloak", "units": "cloakjammer", "on": False, "area": True})
    game.play_until(lambda: "states" not in game.unit("cloakraid"), 20)
    game.order(
        {"type": "use", "units": "amphtele", "command": "35170", "x": 500, "z": 2500},
        {"type": "use", "units": "vehraid", "command": "speed", "value": 30},
        {"type": "move", "units": "vehraid", "x": 400, "z": 2300},
    )
    assert game.wait(10) and 1450 < game.unit("vehraid")["z"] < 1700
    game.play_until(lambda: game.units("tele_beacon"), 30)
    game.order({"type": "use", "units": "vehraid", "command": "give", "value": 1})
    game.play_until(lambda: not game.units("vehraid"), 5)
    assert "vehraid" in game.text("game_observe").split("Allies:")[1] and not game.events_of("command_error")


def test_the_rule_based_player_beats_cai(tmp_path):
    flags = ["--provider=scripted", "--spring-home", INSTALL, "--game=Zero-K", "--map=Practice Duel", "--opponent=CAI"]
    assert "Result: win" in Agent(tmp_path).run("play", *flags, "--dashboard=off", timeout=1500)


def test_chickens_and_a_free_for_all_start(launch):
    client = launch("--spring-home", INSTALL).stdio.initialize()
    game = Game.start(client, game="Zero-K", map="Practice Duel", opponent="Chicken: Hard")
    assert "queen" in game.text("game_observe", view="briefing")
    game.wait(30)
    game.call("game_checkpoint")
    game = game.rewind()
    game.play_until(lambda: any("chicken" in (foe["name"] or "") for foe in game.seen["enemies"]), 600, step=5)
    assert all(foe["role"] != "other" for foe in game.seen["enemies"])
    game.call("game_stop")
    game = Game.start(
        client, game="Zero-K", map="Practice Duel", setup={"enemies": ["CAI", "CAI"], "free_for_all": True}
    )
    assert "free-for-all" in game.text("game_observe", view="briefing") and game.wait(60)["status"] != "over"
